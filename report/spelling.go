package report

import (
	"encoding/binary"
	"strconv"
	"unicode/utf8"
)

// AppendKey appends a key's name as text that is safe on one line of any
// terminal or database. Printable UTF-8 stays as it is. The bytes of control
// characters, and invalid bytes, become \xHH, as does a backslash that would
// read as the start of that. ParseKey gives the exact bytes back.
func AppendKey(dst, key []byte) []byte {
	kept := 0 // key[:kept] has been appended
	for i := 0; i < len(key); {
		if len(key)-i >= 8 && unusual(binary.LittleEndian.Uint64(key[i:])) == 0 {
			i += 8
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

// These test the eight bytes of a word at once. A result is zero if no byte is of the kind.
const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

func equalTo(word uint64, b byte) uint64 {
	word ^= uint64(b) * eachByte
	return (word - eachByte) &^ word & highBits
}

// unusual finds backslashes, and all but printable ASCII.
func unusual(word uint64) uint64 {
	return (word|(word+eachByte)|(word-' '*eachByte))&highBits | equalTo(word, '\\')
}

// isPlain reports whether text is printable ASCII without a backslash, a double quote or a comma.
func isPlain(text []byte) bool {
	special := func(word uint64) uint64 { return unusual(word) | equalTo(word, '"') | equalTo(word, ',') }
	if len(text) < 8 {
		word := uint64('a' * eachByte)
		for _, b := range text {
			word = word<<8 | uint64(b)
		}
		return special(word) == 0
	}
	found := special(binary.LittleEndian.Uint64(text[len(text)-8:]))
	for ; len(text) > 8; text = text[8:] {
		found |= special(binary.LittleEndian.Uint64(text))
	}
	return found == 0
}
