package parser

import (
	"fmt"
	"math/bits"
)

// listpackItem reads an encoding byte, the data, and their joint length written backwards.
func (d *decoder) listpackItem(role Role) (it item) {
	c := &d.blob
	start := c.offset()
	switch first := c.byte(); {
	case first < 0x80:
		it = d.integerItem(role, int64(first))
	case first < 0xC0:
		it = d.stringItem(role, int64(first&0x3F))
	case first < 0xE0:
		it = d.integerItem(role, (int64(first)<<8|int64(c.byte()))<<51>>51)
	case first < 0xF0:
		it = d.stringItem(role, int64(first&0x0F)<<8|int64(c.byte()))
	case first == 0xF0:
		it = d.stringItem(role, int64(c.uint32()))
	case first < 0xF4:
		it = d.integerItem(role, c.signed(int(first-0xF0)+1))
	case first == 0xF4:
		it = d.integerItem(role, c.signed(8))
	default:
		damaged(fmt.Sprintf("a listpack item cannot begin with 0x%02X", first))
	}
	length := c.offset() - start
	if first := c.byte(); length > 127 || int64(first) != length {
		c.longBackLength(first, length)
	}
	d.pack.items++
	return it
}

// longBackLength checks a length in 7-bit groups, all but the first with the top bit set.
func (c *cursor) longBackLength(first byte, length int64) {
	rest := (bits.Len64(uint64(length)) - 1) / 7
	if first == 0 && rest > 0 && length == 1<<(7*rest+7)-1 {
		rest++ // until Redis 8.6 and Valkey 9.0, the greatest length of each width took a byte more
	}
	valid := int64(first) == length>>(7*rest)
	for valid && rest > 0 {
		rest--
		valid = c.byte() == byte(length>>(7*rest))|0x80
	}
	if !valid {
		damaged("a listpack item's two lengths differ")
	}
}

// listpackInteger reads an item that is part of a structure, not of the data.
func (d *decoder) listpackInteger() int64 {
	it := d.listpackItem(unseen)
	if !it.integer {
		damaged("a listpack has text in place of a number")
	}
	return it.value
}
