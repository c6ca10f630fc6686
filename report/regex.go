package report

import (
	"errors"
	"fmt"
	"regexp"
	resyntax "regexp/syntax"
	"strings"
)

// A Regex searches a key as AppendKey spells it, since Go's expressions cannot match invalid UTF-8.
type Regex struct {
	re *regexp.Regexp
}

// NewRegex compiles an expression in Go's syntax.
func NewRegex(expression string) (*Regex, error) {
	re, err := regexp.Compile(expression)
	if syntaxErr := (*resyntax.Error)(nil); errors.As(err, &syntaxErr) {
		if strings.HasPrefix(syntaxErr.Expr, "(?") || syntaxErr.Code == resyntax.ErrInvalidEscape && syntaxErr.Expr[1]-'1' < 9 {
			return nil, fmt.Errorf("%w; Go's regular expressions have no lookaround or backreferences", err)
		}
	}
	if err != nil {
		return nil, err
	}
	return &Regex{re}, nil
}

// Matcher returns a test of keys for one goroutine.
func (r *Regex) Matcher() func(key []byte) bool {
	var spelled []byte
	return func(key []byte) bool {
		spelled = AppendKey(spelled[:0], key)
		return r.re.Match(spelled)
	}
}
