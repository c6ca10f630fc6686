package report

import (
	"strconv"
	"unicode/utf8"
)

// AppendKey appends a key's name as text that is safe on one line of any
// terminal or database. Printable UTF-8 stays as it is. The bytes of control
// characters, and invalid bytes, become \xHH, as does a backslash that would
// read as the start of that. ParseKey gives the exact bytes back.
func AppendKey(dst, key []byte) []byte {
	if found := classify(key); found&doubtful == 0 && (found&nonASCII == 0 || utf8.Valid(key)) {
		return append(dst, key...)
	}
	kept := 0 // key[:kept] has been appended
	for i := 0; i < len(key); {
		if classes[key[i]]&^delimiter == 0 {
			i++
			continue
		}
		r, n := utf8.DecodeRune(key[i:])
		if isControl(r) || r == utf8.RuneError && n == 1 || r == '\\' && startsEscape(key[i:]) {
			dst = append(dst, key[kept:i]...)
			for _, b := range key[i : i+n] {
				dst = appendEscape(dst, b)
			}
			kept = i + n
		}
		i += n
	}
	return append(dst, key[kept:]...)
}

// ParseKey replaces every \xHH by its byte.
func ParseKey(spelled string) []byte {
	key := make([]byte, 0, len(spelled))
	for text := []byte(spelled); len(text) > 0; {
		b, n := nextByte(text)
		key, text = append(key, b), text[n:]
	}
	return key
}

// nextByte returns the first byte that text spells, and the length of its spelling.
func nextByte(text []byte) (b byte, n int) {
	if !startsEscape(text) {
		return text[0], 1
	}
	value, _ := strconv.ParseUint(string(text[2:4]), 16, 8)
	return byte(value), 4
}

func appendEscape(dst []byte, b byte) []byte {
	const hex = "0123456789abcdef"
	return append(dst, '\\', 'x', hex[b>>4], hex[b&15])
}

func startsEscape(text []byte) bool {
	return len(text) >= 4 && text[0] == '\\' && text[1] == 'x' && isHex(text[2]) && isHex(text[3])
}

func isHex(b byte) bool { return b-'0' <= 9 || b|0x20-'a' <= 5 }

// isControl also covers the characters that break a line or turn the text around them.
func isControl(r rune) bool {
	return r < 0x20 || r >= 0x7F && r <= 0x9F || r >= 0x2028 && r <= 0x202E || r >= 0x2066 && r <= 0x2069
}

// A class is a set of the kinds of byte that need care.
type class uint32 // the width that the processor can OR straight from memory

const (
	doubtful  class = 1 << iota // may need \xHH: a control character or its first byte, or a backslash
	nonASCII                    // needs \xHH unless it is valid UTF-8
	delimiter                   // a comma or a double quote
)

var classes = func() *[256]class {
	table := &[256]class{'\\': doubtful, 0x7F: doubtful, 0xC2: doubtful, 0xE2: doubtful, ',': delimiter, '"': delimiter}
	for b := range table {
		if b < ' ' {
			table[b] = doubtful
		} else if b >= utf8.RuneSelf {
			table[b] |= nonASCII
		}
	}
	return table
}()

func classify(text []byte) (found class) {
	t := classes
	if len(text) < 8 {
		for _, b := range text {
			found |= t[b]
		}
		return found
	}
	eight := func(b []byte) class {
		return t[b[0]] | t[b[1]] | t[b[2]] | t[b[3]] | t[b[4]] | t[b[5]] | t[b[6]] | t[b[7]]
	}
	for i := 0; i < len(text)-8; i += 8 {
		found |= eight(text[i : i+8 : len(text)])
	}
	return found | eight(text[len(text)-8:])
}

// isPlain reports whether text is spelled as it is, and has no backslash, double quote or comma.
func isPlain(text []byte) bool {
	found := classify(text)
	return found == 0 || found == nonASCII && utf8.Valid(text)
}
