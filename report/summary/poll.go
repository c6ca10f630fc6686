package summary

import (
	"cmp"
	"slices"
)

// A vote is one key's, for the second in which it expires or for its hash tag.
type vote struct {
	id   uint64
	size int64
	// row is the key's. Below 0, it is the place from 1 of a noted key that has it.
	row               int32
	nameAt, nameBytes int32
}

// A poll finds the ids that have far more votes than others, in bounded memory.
// Each id has one seat, which it takes once it has outvoted the holder.
type poll struct {
	size  uint64             // a power of two
	pages []*[pageSeats]seat // made as needed, for the sake of small dumps
	names map[uint64][]byte  // of the holders, by place
}

const pageSeats = 32

type seat struct {
	id   uint64
	lead int64
	// Count is of the holder's keys since it took the seat.
	Count
	row   int32 // of most of them, if most share one
	loyal int32 // that row's lead
}

func (p *poll) place(id uint64) uint64 { return id & (p.size - 1) }

func (p *poll) seat(id uint64) *seat {
	if p.pages == nil {
		p.pages, p.names = make([]*[pageSeats]seat, p.size/pageSeats), make(map[uint64][]byte)
	}
	page := &p.pages[p.place(id)/pageSeats]
	if *page == nil {
		*page = new([pageSeats]seat)
	}
	return &(*page)[id%pageSeats]
}

func (p *poll) cast(v vote, weight int64, name []byte) {
	s := p.seat(v.id)
	if s.id != v.id || s.Keys == 0 {
		if s.lead -= weight; s.lead >= 0 {
			return
		}
		*s = seat{id: v.id, lead: -s.lead - weight}
		if place := p.place(v.id); name != nil {
			p.names[place] = append(p.names[place][:0], name...)
		}
	}
	s.lead += weight
	s.add(Count{1, v.size})
	switch {
	case s.loyal == 0:
		s.row, s.loyal = v.row, 1
	case s.row == v.row:
		s.loyal = min(s.loyal+1, 1<<30)
	default:
		s.loyal--
	}
}

// count is at most that of id's keys, and all of them if it has had its seat to itself.
func (p *poll) count(id uint64) Count {
	if s := p.seat(id); s.id == id {
		return s.Count
	}
	return Count{}
}

// holders returns the seats with at least so many keys, those with most first.
func (p *poll) holders(keys int64) (seats []*seat) {
	for _, page := range p.pages {
		for i := 0; page != nil && i < pageSeats; i++ {
			if page[i].Keys >= keys {
				seats = append(seats, &page[i])
			}
		}
	}
	slices.SortStableFunc(seats, func(a, b *seat) int { return cmp.Compare(b.Keys, a.Keys) })
	return seats
}

// oneRow reports whether nine in ten of the keys are known to be of s.row.
func (s *seat) oneRow() bool { return 10*int64(s.loyal) >= 8*s.Keys }
