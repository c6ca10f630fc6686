// Package lzf inflates LZF, the compression of strings in a dump.
//
// The input is a run of tokens. A control byte c below 32 is followed by c+1
// literal bytes. Any other repeats earlier output: c>>5 plus 2 bytes (7 means
// that the next byte adds to it), from a distance of c&31 and one more byte.
package lzf

import "errors"

const (
	// MaxRatio bounds how much a byte can inflate: three bytes repeat 264.
	MaxRatio = 88

	window    = 8 << 10 // the farthest that a token looks back
	maxToken  = 33
	maxOutput = 264
	move      = 32 // bytes copied at once, whatever the token needs
	slack     = maxOutput + move
)

// ErrCorrupt reports input that is not LZF, or not of the stated size.
var ErrCorrupt = errors.New("invalid LZF data")

// A Buffer inflates short strings whole. The zero value is ready to use.
type Buffer struct {
	buf []byte
}

// Inflate returns the size bytes that src holds, valid until the next call.
func (b *Buffer) Inflate(src []byte, size int) ([]byte, error) {
	start := size + slack
	end := start + len(src)
	if len(b.buf) < end+maxToken {
		b.buf = make([]byte, 2*(end+maxToken))
	}
	copy(b.buf[start:], src)
	if in, out := expand(b.buf, start, end, 0, size); in != end || out != size {
		return nil, ErrCorrupt
	}
	return b.buf[:size], nil
}

// expand runs the tokens at buf[in:inEnd] into buf[out:outEnd] until either is
// used up, and returns how far each got, or an out of -1 for a bad reference.
// The last token may overrun inEnd by maxToken and outEnd by slack.
//
// Input and output share one buffer so that a literal and a repeat are the same
// copy from different places. That leaves no branch to mispredict between them.
func expand(buf []byte, in, inEnd, out, outEnd int) (int, int) {
	for in < inEnd && out < outEnd {
		token := (*[3]byte)(buf[in : in+3])
		c := int(token[0])
		from, n, next := in+1, c+1, in+c+2
		back, repeat := out-1-(c&31<<8|int(token[1])), c>>5+2
		if c >= 32 {
			from, n, next = back, repeat, in+2
		}
		if c >= 7<<5 {
			from, n, next = out-1-(c&31<<8|int(token[2])), n+int(token[1]), in+3
		}
		switch distance := uint(out - from); {
		case from < 0:
			return in, -1
		case distance < uint(n):
			for i := range n {
				buf[out+i] = buf[from+i]
			}
		case n > move:
			copy(buf[out:out+n], buf[from:])
		default:
			low, high := [move / 2]byte(buf[from:from+move]), [move / 2]byte(buf[from+move/2:from+move])
			to := buf[out : out+move]
			*(*[move / 2]byte)(to), *(*[move / 2]byte)(to[move/2:]) = low, high
		}
		in, out = next, out+n
	}
	return in, out
}
