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

// copyPlain copies text if there is room and all of it is plain, as most is.
// Its loads overlap so that short text takes no loop.
func copyPlain(to, text []byte) bool {
	le := binary.LittleEndian
	switch size := len(text); {
	case size > len(to):
		return false
	case size >= 8:
		for i := 0; i < size-8; i += 8 {
			word := le.Uint64(text[i:])
			if !isPlain(word) {
				return false
			}
			le.PutUint64(to[i:], word)
		}
		last := le.Uint64(text[size-8:])
		le.PutUint64(to[size-8:], last)
		return isPlain(last)
	case size >= 4:
		first, last := le.Uint32(text), le.Uint32(text[size-4:])
		le.PutUint32(to, first)
		le.PutUint32(to[size-4:], last)
		return isPlain(uint64(first)<<32 | uint64(last))
	case size > 0:
		first, middle, last := text[0], text[size/2], text[size-1]
		to[0], to[size/2], to[size-1] = first, middle, last
		return isPlain('a'*eachByte>>24<<24 | uint64(first)<<16 | uint64(middle)<<8 | uint64(last))
	}
	return true
}

func (a *alphabet) appendSpellings(dst, text []byte) []byte {
	if len(text) > parser.MaxPiece { // a huge key: growing by steps would leave several times its size in garbage
		room := shortText
		for _, b := range text {
			room += int(a.spellings[b] >> 56)
		}
		dst = slices.Grow(dst, room)
	}
	for len(text) > 0 {
		dst = slices.Grow(dst, len(window{}))
		to := (*window)(dst[len(dst):cap(dst)])
		n, read := a.putWords(to, text[:min(len(text), mostWords*8+1)])
		if read < mostWords*8 {
			n, read = a.putCharacters(to, n, text, read)
		}
		dst, text = dst[:len(dst)+n], text[read:]
	}
	return dst
}

// A window is room for the spelling of mostWords and one more, and for the last store's excess.
type window = [lastPlace + 1 + 8]byte

const (
	mostWords = 64
	lastPlace = 1<<12 - 1 // as a mask, spares the checks of bounds
)

// putWords spells text without a branch for each byte, up to a word in which a
// character of several bytes may begin. It returns how much it wrote and read.
func (a *alphabet) putWords(to *window, text []byte) (n, read int) {
	for ; read < len(text)-8; read += 8 {
		b := (*[9]byte)(text[read:])
		if a.escape == UTF8 && mayJoin(binary.LittleEndian.Uint64(b[:]), binary.LittleEndian.Uint64(b[1:])) {
			break
		}
		n = a.putByte(to, a.putByte(to, a.putByte(to, a.putByte(to, n, b[0]), b[1]), b[2]), b[3])
		n = a.putByte(to, a.putByte(to, a.putByte(to, a.putByte(to, n, b[4]), b[5]), b[6]), b[7])
	}
	return n, read
}

// putCharacters goes on from putWords through the characters that begin in the next word.
func (a *alphabet) putCharacters(to *window, n int, text []byte, read int) (int, int) {
	for end := min(read+8, len(text)); read < end; {
		if text[read] >= 0xC2 && a.escape == UTF8 {
			if r, size := utf8.DecodeRune(text[read:]); size > 1 {
				n, read = n+a.putRune(to[n:], r), read+size
				continue
			}
		}
		n, read = a.putByte(to, n, text[read]), read+1
	}
	return n, read
}

// putByte spells b at n, and returns where the spelling ends.
func (a *alphabet) putByte(to *window, n int, b byte) int {
	spelling := a.spellings[b]
	n &= lastPlace
	binary.LittleEndian.PutUint64(to[n:n+8], spelling)
	return n + int(spelling>>56)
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
