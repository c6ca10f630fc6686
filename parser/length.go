package parser

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/rdblens/rdblens/parser/internal/lzf"
)

// maxSize bounds a string's bytes and a collection's elements. No server holds
// as much, so a greater length fails at once and not at the end of a long file.
const maxSize = 1 << 40

// length reads an L, which also carries plain numbers.
func (c *cursor) length() uint64 {
	first := c.byte()
	switch {
	case first < 0x40:
		return uint64(first)
	case first < 0x80:
		return uint64(first&0x3F)<<8 | uint64(c.byte())
	case first == 0x80:
		return uint64(binary.BigEndian.Uint32(c.take(4)))
	case first == 0xC4:
		unpublished("string form 4")
	case first != 0x81:
		damaged(fmt.Sprintf("a length cannot begin with 0x%02X", first))
	}
	return binary.BigEndian.Uint64(c.take(8))
}

// size reads an L that counts bytes or elements.
func (c *cursor) size() int64 {
	n := c.length()
	if n > maxSize {
		damaged(fmt.Sprintf("a length of %d is impossible", n))
	}
	return int64(n)
}

// A stringHead is the start of an S: all that comes before its bytes.
type stringHead struct {
	form   stringForm
	size   int64 // as a client reads it
	stored int64 // bytes that follow in the dump
	value  int64 // of an integer
}

type stringForm uint8

const (
	plain stringForm = iota
	integer
	compressed
)

func (c *cursor) stringHead() stringHead {
	switch first := c.next(); {
	case first >= 0xC0 && first <= 0xC2:
		c.pos++
		value := c.signed(1 << (first & 3))
		return stringHead{form: integer, size: digits(value), value: value}
	case first == 0xC3:
		c.pos++
		stored, size := c.size(), c.size()
		if size == 0 || size > stored*lzf.MaxRatio || stored > 2*size {
			damaged(fmt.Sprintf("%d bytes of LZF cannot hold %d", stored, size))
		}
		return stringHead{form: compressed, size: size, stored: stored}
	}
	size := c.size()
	return stringHead{size: size, stored: size}
}

// shortString takes the next S if it is plain, under 64 bytes and in the buffer, as most are.
func (c *cursor) shortString() (text []byte, ok bool) {
	buf, pos := c.buf, c.pos
	if uint(pos) < uint(len(buf)) && buf[pos] < 0x40 {
		if end := pos + 1 + int(buf[pos]); end <= len(buf) {
			c.pos = end
			return buf[pos+1 : end], true
		}
	}
	return nil, false
}

func (c *cursor) skipString() {
	if _, ok := c.shortString(); ok {
		return
	}
	if first := c.next(); first-0xC0 < 3 {
		c.skip(1 + 1<<(first&3))
		return
	}
	c.skip(c.stringHead().stored)
}

func (c *cursor) skipLengths(n int) {
	for range n {
		c.length()
	}
}

var powersOfTen = [...]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// digits is the length of v in decimal.
func digits(v int64) int64 {
	sign := v >> 63
	magnitude := uint64(v^sign-sign) | 1
	bits := math.Float64bits(float64(int64(magnitude)))>>52&0x7FF - 1022 // quicker than bits.Len64 on amd64
	n := bits * 1233 >> 12                                               // 1233/4096 is just below log10(2)
	if magnitude >= powersOfTen[n] {
		n++
	}
	return int64(n) - sign
}
