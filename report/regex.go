package report

import (
	"errors"
	"fmt"
	"regexp"
	resyntax "regexp/syntax"
	"strings"
	"unicode/utf8"
)

// A Regex searches a key as AppendKey spells it, since Go's expressions cannot match invalid UTF-8.
type Regex struct {
	re    *regexp.Regexp
	spell func(dst, key []byte) []byte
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
	return &Regex{re, AppendKey}, nil
}

// NewByteRegex is NewRegex for a key's own bytes: a dot, or \xff, matches one byte.
func NewByteRegex(expression string) (*Regex, error) {
	r, err := NewRegex(string(appendLatin1(nil, []byte(expression))))
	if err == nil {
		r.spell = appendLatin1
	}
	return r, err
}

// appendLatin1 makes a character of each byte.
func appendLatin1(dst, text []byte) []byte {
	if classify(text)&nonASCII == 0 {
		return append(dst, text...)
	}
	for _, b := range text {
		dst = utf8.AppendRune(dst, rune(b))
	}
	return dst
}

func (r *Regex) String() string { return r.re.String() }

// Matcher returns a test of keys for one goroutine.
func (r *Regex) Matcher() func(key []byte) bool {
	var spelled []byte
	return func(key []byte) bool {
		spelled = r.spell(spelled[:0], key)
		return r.re.Match(spelled)
	}
}
