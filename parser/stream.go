package parser

import (
	"encoding/binary"

	"github.com/rdblens/rdblens/parser/memory"
)

// A streamVersion has all that the ones before it have.
type streamVersion int

const (
	streamBasic       streamVersion = iota
	streamHistory                   // first and deleted ids, and counts of entries added and read
	streamActiveTimes               // of consumers
	streamIdempotent                // producers and their message ids
	streamReleases                  // pending entries that no consumer holds
)

const streamIDSize = 16

type streamScratch struct {
	memory.Stream
	shared []byte // the open node's shared field names, end to end
	ends   []int
}

// stream returns the walk of a stream: its nodes, totals, groups and producers.
func stream(version streamVersion) func(*decoder) {
	return func(d *decoder) {
		if d.measuring {
			d.stream.Reset(d.model)
		}
		d.streamNodes()
		d.entry.Elements = d.in.size()
		d.in.skipLengths(2) // the last id
		added := int64(-1)
		if version >= streamHistory {
			d.in.skipLengths(4) // the first id and the highest deleted
			added = int64(d.in.length())
		}
		for range d.in.size() {
			d.streamGroup(version, added)
		}
		if version >= streamIdempotent {
			d.streamProducers()
		}
		if d.measuring {
			d.sized(d.stream.Size(d.head()))
		}
	}
}

func (c *cursor) streamID() StreamID {
	id := c.take(streamIDSize)
	return StreamID{Ms: binary.BigEndian.Uint64(id), Seq: binary.BigEndian.Uint64(id[8:])}
}

// streamIDs walks n×(id), each with a time and count of delivery if delivered, and returns n and the first id.
func (d *decoder) streamIDs(delivered bool, add func(*memory.Stream, StreamID)) (n int64, first StreamID) {
	n = d.in.size()
	var previous StreamID
	for i := range n {
		id := d.in.streamID()
		if delivered {
			d.in.skip(8)
			d.in.length()
		}
		if i == 0 {
			first = id
		} else if id == previous {
			damaged("a stream has the same pending entry twice")
		}
		if previous = id; d.measuring {
			add(&d.stream.Stream, id)
		}
	}
	return n, first
}

func (d *decoder) streamGroup(version streamVersion, added int64) {
	group := Group{Name: d.readName(), EntriesRead: -1, EntriesAdded: added}
	if d.measuring {
		d.stream.AddGroup(group.Name)
	}
	group.LastDelivered = StreamID{Ms: d.in.length(), Seq: d.in.length()}
	if version >= streamHistory {
		group.EntriesRead = int64(d.in.length())
	}
	group.Pending, group.OldestPending = d.streamIDs(true, (*memory.Stream).AddPending)
	d.entry.Pending += group.Pending
	if d.exporting && d.visitor.Group != nil {
		d.visitor.Group(group)
	}
	unowned := group.Pending
	for range d.in.size() {
		unowned -= d.streamConsumer(version)
	}
	if version >= streamReleases {
		released, _ := d.streamIDs(false, (*memory.Stream).AddReleased)
		unowned -= released
	}
	if unowned < 0 {
		damaged("a stream's consumers hold more than their group has pending")
	}
}

func (d *decoder) streamConsumer(version streamVersion) (pending int64) {
	consumer := Consumer{Name: d.readName(), SeenMs: d.in.signed(8)}
	if d.measuring {
		d.stream.AddConsumer(consumer.Name)
	}
	if version >= streamActiveTimes {
		d.in.skip(8)
	}
	consumer.Pending, _ = d.streamIDs(false, (*memory.Stream).AddConsumerPending)
	if d.exporting && d.visitor.Consumer != nil {
		d.visitor.Consumer(consumer)
	}
	return consumer.Pending
}

func (d *decoder) streamProducers() {
	d.in.skipLengths(2) // for how long ids are kept, and how many
	for range d.in.size() {
		if name := d.readName(); d.measuring {
			d.stream.AddProducer(name)
		}
		for range d.in.size() {
			if id := d.readName(); d.measuring {
				d.stream.AddMessageID(int64(len(id)))
			}
			d.in.skipLengths(2) // the entry's id
		}
	}
	d.in.skipLengths(2) // ids added, and duplicates seen
}
