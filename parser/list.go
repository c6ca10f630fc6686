package parser

import "fmt"

// The kinds of a quicklist's nodes.
const (
	plainNode  = 1
	packedNode = 2
)

// linkedList walks n×(S).
func (d *decoder) linkedList() {
	for range d.collection() {
		if n := d.element(Value); d.measuring {
			d.model.AddListItem(&d.tally, n)
		}
	}
	if d.measuring {
		d.sized(d.model.LinkedList(d.head(), &d.tally))
	}
}

// quicklist returns the walk of n×(S ziplist), or of n×(L kind, S listpack or item).
func quicklist(format Encoding) func(*decoder) {
	return func(d *decoder) {
		nodes := d.collection()
		var items, packs int64
		for range nodes {
			kind := uint64(packedNode)
			if format == Listpack {
				kind = d.in.length()
			}
			var held, size int64
			switch {
			case kind == plainNode:
				held, size = 1, d.element(Value)
			case kind != packedNode:
				damaged(fmt.Sprintf("a list has a node of unknown kind %d", kind))
			case d.openPack(format):
				held, size = d.tuples(Value), d.pack.size
				packs++
			}
			if d.measuring && held > 0 { // a server drops an empty node
				d.model.AddListNode(&d.tally, size)
			}
			items += held
		}
		d.entry.Elements = items
		switch {
		case !d.measuring:
		case nodes == 1 && packs == 1 && d.model.ListIsPacked(d.pack.size):
			d.entry.Encoding = Listpack
			d.sized(d.model.Packed(d.head(), d.pack.size))
		default:
			d.sized(d.model.List(d.head(), &d.tally))
		}
	}
}
