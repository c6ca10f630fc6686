package parser

import "fmt"

const (
	packEnd      = 0xFF
	unknownCount = 65535 // what a pack's count saturates at
)

// A pack is the state of a walk through a listpack or a ziplist.
type pack struct {
	ziplist  bool
	size     int64 // in bytes
	declared int64 // items, by the header
	items    int64 // read so far

	// Of a ziplist: where its header says that the last item is, and where the latest began.
	tail, latest int64
}

// An item is a string or an integer in a pack.
type item struct {
	value   int64 // or a string's length
	integer bool
}

// length is the item's bytes as a client reads them.
func (it item) length() int64 {
	if it.integer {
		return digits(it.value)
	}
	return it.value
}

// openBlob opens the S that holds a container, or skips it and returns nil.
func (d *decoder) openBlob() (c *cursor, size int64) {
	if !d.measuring {
		d.in.skipString()
		return nil, 0
	}
	s := d.valueHead()
	return d.open(s), s.size
}

// openPack reads the header of a Listpack or a Ziplist, or skips it whole and returns false.
func (d *decoder) openPack(format Encoding) bool {
	c, size := d.openBlob()
	if c == nil {
		return false
	}
	d.pack = pack{ziplist: format == Ziplist, size: size}
	if stated := int64(c.uint32()); stated != size {
		damaged(fmt.Sprintf("a %s of %d bytes says that it has %d", format, size, stated))
	}
	if d.pack.ziplist {
		d.pack.tail, d.pack.latest = int64(c.uint32()), ziplistHeader
	}
	d.pack.declared = int64(c.uint16())
	return true
}

func (d *decoder) closePack() {
	p := &d.pack
	d.closeBlob(p.size)
	if p.declared != p.items && p.declared != unknownCount {
		damaged(fmt.Sprintf("a packed value of %d items says that it has %d", p.items, p.declared))
	}
	if p.tail != p.latest {
		damaged("a ziplist misplaces its last item")
	}
}

func (d *decoder) closeBlob(size int64) {
	if d.blob.byte() != packEnd || d.blob.offset() != size {
		damaged("a packed value does not end where it should")
	}
}

// A cycle is the roles of a pack's items, which repeat after one, two or three.
// It holds six, of four bits each, the first lowest.
type cycle uint32

func newCycle(roles []Role) (c cycle) {
	for _, role := range roles {
		c = c>>4 | cycle(role)<<20
	}
	for width := 4 * len(roles); width < 24; width *= 2 {
		c |= c >> width
	}
	return c
}

func (c cycle) first() Role    { return Role(c & 15) }
func (c cycle) rotated() cycle { return c>>4 | c&15<<20 }

// tuples walks the open pack as runs of items in the given roles, and counts the runs.
func (d *decoder) tuples(roles ...Role) int64 {
	if d.pack.ziplist {
		d.ziplistItems(newCycle(roles))
	} else {
		d.listpackItems(newCycle(roles))
	}
	d.closePack()
	if d.pack.items%int64(len(roles)) != 0 {
		damaged("a packed value ends in the middle of a pair")
	}
	return d.pack.items / int64(len(roles))
}

// packed returns the walk of a value that is a single pack.
func packed(format Encoding, roles ...Role) func(*decoder) {
	return func(d *decoder) {
		if d.openPack(format) {
			d.entry.Elements = d.tuples(roles...)
			d.sized(d.model.Packed(d.head(), d.pack.size))
		}
	}
}

func (d *decoder) integerItem(role Role, v int64) item {
	if d.exporting {
		d.exportInteger(role, v)
	}
	return item{v, true}
}
