package values

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

// An Escape is a way to write bytes as text. The zero value stands for a format's default.
type Escape uint8

// The escapes.
const (
	Raw     Escape = iota + 1 // unchanged; in JSON, a character for each byte
	Print                     // \xHH for all but printable ASCII
	UTF8                      // \xHH for invalid bytes
	Base64                    // but a name of printable ASCII stays as it is
	Spelled                   // as report.AppendKey does, for a terminal; in JSON, the same as UTF8
)

// AppendName returns a function that appends a key's name in this escape. Any goroutine may call it.
func (e Escape) AppendName() func(dst, name []byte) []byte { return newAlphabet(e, false).appendName }

// An alphabet spells bytes for one escape, within JSON strings or not.
type alphabet struct {
	escape Escape
	json   bool
	// Each byte's spelling, with its length in the top byte.
	spellings [256]uint64
}

func newAlphabet(escape Escape, json bool) *alphabet {
	if json && escape == Spelled {
		escape = UTF8
	}
	a := &alphabet{escape: escape, json: json}
	for i := range a.spellings {
		var word [8]byte
		word[7] = byte(len(a.appendByte(word[:0], byte(i))))
		a.spellings[i] = binary.LittleEndian.Uint64(word[:])
	}
	return a
}

// appendByte spells a byte that is no part of a longer character.
func (a *alphabet) appendByte(dst []byte, b byte) []byte {
	const hex, controls, letters = "0123456789ABCDEF", "\b\f\n\r\t\"\\", `bfnrt"\`
	if a.escape == Print && !isPrintable(b) || a.escape == UTF8 && b >= utf8.RuneSelf {
		return append(a.appendByte(dst, '\\'), 'x', hex[b>>4], hex[b&15])
	}
	switch i := slices.Index([]byte(controls), b); {
	case a.json && i >= 0:
		return append(dst, '\\', letters[i])
	case a.json && !isPrintable(b):
		return dst[:len(dst)+putUnit(dst[len(dst):cap(dst)], rune(b))]
	}
	return append(dst, b)
}

func isPrintable(b byte) bool { return b-' ' <= '~'-' ' }

// putUnit writes \uXXXX.
func putUnit(dst []byte, r rune) int {
	const hex = "0123456789abcdef"
	*(*[6]byte)(dst) = [6]byte{'\\', 'u', hex[r>>12&15], hex[r>>8&15], hex[r>>4&15], hex[r&15]}
	return 6
}

// appendName appends a key, a field or a sorted set's member.
func (a *alphabet) appendName(dst, name []byte) []byte {
	if a.escape == Base64 && !slices.ContainsFunc(name, func(b byte) bool { return !isPrintable(b) }) {
		return a.appendSpellings(dst, name)
	}
	return a.append(dst, name)
}

func (a *alphabet) append(dst, text []byte) []byte {
	switch {
	case a.escape == Base64:
		return base64.StdEncoding.AppendEncode(dst, text)
	case a.escape == Spelled:
		return report.AppendKey(dst, text)
	case a.escape == Raw && !a.json:
		return append(dst, text...)
	}
	return a.appendSpellings(dst, text)
}

// These test the eight bytes of a word at once.
const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// isPlain reports whether a word is printable ASCII without a double quote or a backslash.
func isPlain(word uint64) bool {
	quotes, backslashes := word^'"'*eachByte, word^'\\'*eachByte
	return (word|(word+eachByte)|(word-' '*eachByte)|(quotes-eachByte)|(backslashes-eachByte))&highBits == 0
}

// mayJoin reports whether a byte of a word could begin a character of several, and the next continue it.
func mayJoin(word, next uint64) bool { return word&(word<<1)&next&^(next<<1)&highBits != 0 }

// A window is room for what eight bytes, and the rest of a character that they begin, can become.
type window = [128]byte

// appendSpellings goes a word at a time, and looks at characters only where there may be some.
func (a *alphabet) appendSpellings(dst, text []byte) []byte {
	joins := a.escape == UTF8
	for i := 0; i < len(text); {
		if cap(dst)-len(dst) < len(window{}) {
			dst = slices.Grow(dst, len(window{})+len(text)-i)
		}
		to, rest, n := (*window)(dst[len(dst):cap(dst)]), text[i:], 0
		if len(rest) > 8 {
			if word := binary.LittleEndian.Uint64(rest); isPlain(word) {
				binary.LittleEndian.PutUint64(to[:], word)
				dst, i = dst[:len(dst)+8], i+8
				continue
			} else if !joins || !mayJoin(word, binary.LittleEndian.Uint64(rest[1:])) {
				n = a.putByte(to, a.putByte(to, a.putByte(to, a.putByte(to, n, rest[0]), rest[1]), rest[2]), rest[3])
				n = a.putByte(to, a.putByte(to, a.putByte(to, a.putByte(to, n, rest[4]), rest[5]), rest[6]), rest[7])
				dst, i = dst[:len(dst)+n], i+8
				continue
			}
		} else if len(text) >= 8 {
			// The last word overlaps what has been appended, which is the same if it is plain.
			if word := binary.LittleEndian.Uint64(text[len(text)-8:]); isPlain(word) {
				dst = dst[:len(dst)+len(rest)]
				binary.LittleEndian.PutUint64(dst[len(dst)-8:], word)
				break
			}
		}
		for end := min(i+8, len(text)); i < end; {
			if text[i] >= 0xC2 && joins {
				if r, size := utf8.DecodeRune(text[i:]); size > 1 {
					n, i = n+a.putRune(to[n:], r), i+size
					continue
				}
			}
			n, i = a.putByte(to, n, text[i]), i+1
		}
		dst = dst[:len(dst)+n]
	}
	return dst
}

// putByte spells b at n, which is below 64, and returns where the spelling ends.
func (a *alphabet) putByte(to *window, n int, b byte) int {
	binary.LittleEndian.PutUint64(to[n&63:], a.spellings[b])
	return n + int(a.spellings[b]>>56)
}

func (a *alphabet) putRune(dst []byte, r rune) int {
	switch {
	case !a.json:
		return utf8.EncodeRune(dst, r)
	case r <= 0xFFFF:
		return putUnit(dst, r)
	}
	high, low := utf16.EncodeRune(r)
	return putUnit(dst, high) + putUnit(dst[6:], low)
}

// shortText is the most that is escaped at once, so that the result is small too.
const shortText = 64 << 10

// A joiner cuts the pieces of a long string anew, where no escape spans the cut.
type joiner struct{ pending []byte }

// each calls emit with the parts of p that can be escaped so far.
func (j *joiner) each(p *parser.Piece, escape Escape, emit func([]byte)) {
	for part := range slices.Chunk(p.Bytes, shortText) {
		j.pending = append(j.pending, part...)
		end := safeCut(j.pending, escape)
		emit(j.pending[:end])
		j.pending = append(j.pending[:0], j.pending[end:]...)
	}
	if p.Last() {
		emit(j.pending)
		j.pending = j.pending[:0]
	}
}

// safeCut leaves out an end of text that could read differently once more follows.
func safeCut(text []byte, escape Escape) int {
	if escape == Base64 {
		return len(text) - len(text)%3
	}
	for i := max(len(text)-3, 0); i < len(text); i++ {
		if text[i] == '\\' || !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}
