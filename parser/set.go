package parser

import "fmt"

// set walks n×(S).
func (d *decoder) set() {
	for range d.collection() {
		if n := d.tableElement(Member); d.measuring {
			d.model.AddSetMember(&d.tally, n)
		}
	}
	if d.measuring {
		d.sized(d.model.Set(d.head(), &d.tally))
	}
}

// intset walks an S that holds a width, a count and ascending integers.
func (d *decoder) intset() {
	c, size := d.openBlob()
	if c == nil {
		return
	}
	width, members := int64(c.uint32()), int64(c.uint32())
	if width != 2 && width != 4 && width != 8 || size != 8+width*members {
		damaged(fmt.Sprintf("an intset of %d bytes cannot hold %d integers of width %d", size, members, width))
	}
	var previous int64
	for i := range members {
		member := c.signed(int(width))
		if member <= previous && i > 0 {
			damaged("an intset is out of order")
		}
		previous = member
		d.count(d.integerItem(Member, member).length())
	}
	d.entry.Elements = members
	d.sized(d.model.Packed(d.head(), size))
}
