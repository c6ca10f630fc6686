package report

import (
	"bytes"
	"io"
	"slices"
	"strings"
)

// NewCSV returns a Writer of RFC 4180 rows with LF line ends, under a header.
func NewCSV(w io.Writer, columns []Column) Writer {
	return &textWriter{w: w, syntax: csvSyntax(columns)}
}

// NewMemoryCSV returns a Writer of the eight columns of redis-rdb-tools, with its
// spelling of expiry. appendText, such as AppendCSVText, writes keys and other text.
func NewMemoryCSV(w io.Writer, appendText func(dst, text []byte) []byte) Writer {
	s := csvSyntax(Columns(false)[:Expiry+1])
	s.times, s.appendText = pythonTimes, appendText
	return &textWriter{w: w, syntax: s}
}

func csvSyntax(columns []Column) syntax {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name()
	}
	s := syntax{columns: columns, start: strings.Join(names, ",") + "\n", rowEnd: "\n", appendText: AppendCSVText}
	if len(columns) == 1 {
		s.null = `""` // readers skip an empty line
	}
	return s
}

// AppendCSVText appends a key as a CSV field: spelled by AppendKey, so that no
// spreadsheet runs it, and quoted where a database would misread it bare.
func AppendCSVText(dst, text []byte) []byte {
	if len(text) > len("NULL") && (text[0] > '@' || text[0]-'0' <= 9) && text[len(text)-1] != ' ' && isPlain(text) {
		return append(dst, text...)
	}
	start := len(dst)
	if len(text) > 0 && strings.IndexByte("=+-@", text[0]) >= 0 && !isNumber(text) {
		dst, text = appendEscape(dst, text[0]), text[1:]
	}
	dst = AppendKey(dst, text)
	if needsQuotes(dst[start:]) {
		dst = quote(dst, start, '"')
	}
	return dst
}

// isNumber accepts a sign, digits, and perhaps a point and more digits.
func isNumber(text []byte) bool {
	isDigits := func(b []byte) bool { return len(b) > 0 && len(bytes.TrimLeft(b, "0123456789")) == 0 }
	whole, fraction, pointed := bytes.Cut(text[1:], []byte("."))
	return (text[0] == '+' || text[0] == '-') && isDigits(whole) && (!pointed || isDigits(fraction))
}

func needsQuotes(field []byte) bool {
	return len(field) == 0 || field[0] == ' ' || field[0] == '\'' || field[len(field)-1] == ' ' ||
		bytes.IndexByte(field, ',') >= 0 || bytes.IndexByte(field, '"') >= 0 ||
		len(field) == 4 && bytes.EqualFold(field, []byte("NULL")) || string(field) == `\N` || string(field) == `\.`
}

// quote puts dst[start:] in double quotes, with escape before each double quote and each escape within.
func quote(dst []byte, start int, escape byte) []byte {
	end := len(dst)
	added := 2 + bytes.Count(dst[start:], []byte{'"'})
	if escape != '"' {
		added += bytes.Count(dst[start:], []byte{escape})
	}
	dst = slices.Grow(dst, added)[:end+added]
	to := len(dst) - 1
	dst[to] = '"'
	for to-end > 1 { // from the back, until no escape is left to make room for
		end, to = end-1, to-1
		if dst[to] = dst[end]; dst[to] == '"' || dst[to] == escape {
			to--
			dst[to] = escape
		}
	}
	copy(dst[start+1:], dst[start:end])
	dst[start] = '"'
	return dst
}
