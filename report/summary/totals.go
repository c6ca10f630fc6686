package summary

import (
	"math/bits"
	"slices"

	"github.com/rdblens/rdblens/parser"
)

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

// spans are where the buckets of TTLs and idle times start, in seconds.
var spans = [...]int64{0, minute, 10 * minute, hour, 6 * hour, day, 7 * day, 30 * day, 90 * day, 365 * day}

func spanOf(seconds int64) int {
	i := len(spans) - 1
	for i > 0 && seconds < spans[i] {
		i--
	}
	return i
}

// totals are sums over all keys.
type totals struct {
	encodings     [parser.NumTypes][parser.NumEncodings]Count
	elements      [parser.NumTypes]int64
	serialized    int64
	expired       Count
	sizes         [64]Count // by bits
	ttls          [len(spans)]Count
	use, useIfOwn use // see sharing
	timeline      [len(tickWidths)][ticks + 1]Count
}

// use spreads keys by idle time or by LFU counter.
type use struct {
	idle [len(spans)]Count
	lfu  [256]Count
}

func (u *use) add(e *parser.Entry) {
	if e.Idle >= 0 {
		u.idle[spanOf(e.Idle)].add(Count{1, e.Size})
	}
	if e.LFU >= 0 {
		u.lfu[byte(e.LFU)].add(Count{1, e.Size})
	}
}

func (u *use) merge(other *use) {
	addAll(u.idle[:], other.idle[:])
	addAll(u.lfu[:], other.lfu[:])
}

func (t *totals) add(e *parser.Entry, savedMs int64, c *clock) {
	one := Count{1, e.Size}
	t.encodings[e.Type][e.Encoding].add(one)
	t.elements[e.Type] += e.Elements
	t.serialized += e.Serialized
	t.sizes[bits.Len64(uint64(e.Size))&63].add(one)
	switch {
	case !e.Expires || savedMs == 0:
	case e.ExpiredAt(savedMs):
		t.expired.add(one)
	default:
		t.ttls[spanOf((e.ExpiryMs-savedMs)/1000)].add(one)
		scale, tick := c.tickOf(e.ExpiryMs / 1000)
		t.timeline[scale][tick].add(one)
	}
}

func (t *totals) merge(other *totals) {
	for i := range t.encodings {
		addAll(t.encodings[i][:], other.encodings[i][:])
		t.elements[i] += other.elements[i]
	}
	t.serialized += other.serialized
	t.expired.add(other.expired)
	addAll(t.sizes[:], other.sizes[:])
	addAll(t.ttls[:], other.ttls[:])
	t.use.merge(&other.use)
	t.useIfOwn.merge(&other.useIfOwn)
	for i := range t.timeline {
		addAll(t.timeline[i][:], other.timeline[i][:])
	}
}

func addAll(sums, more []Count) {
	for i, c := range more {
		sums[i].add(c)
	}
}

func sum(counts []Count) (total Count) {
	for _, c := range counts {
		total.add(c)
	}
	return total
}

// histogram trims the empty ends of counts. from gives where a bucket starts.
func histogram(counts []Count, from func(int) int64) []Bucket {
	buckets := []Bucket{}
	for i, c := range counts {
		if len(buckets) > 0 || c.Keys > 0 {
			buckets = append(buckets, Bucket{From: from(i), Count: c})
			if i+1 < len(counts) {
				buckets[len(buckets)-1].To = from(i + 1)
			}
		}
	}
	for len(buckets) > 0 && buckets[len(buckets)-1].Keys == 0 {
		buckets = buckets[:len(buckets)-1]
	}
	return buckets
}

// The timeline is kept at several scales, since the right one is known only at
// the end. A key counts in the finest that reaches it. Each width divides the next.
var tickWidths = [...]int64{minute, 15 * minute, 2 * hour, day, 10 * day, 360 * day}

const ticks = 120

// A clock holds where each scale starts: at the time of the first dump that has one.
type clock [len(tickWidths)]int64

func (c *clock) start(now int64) {
	if *c == (clock{}) {
		for scale, width := range tickWidths {
			c[scale] = now - now%width
		}
	}
}

func (c *clock) tickOf(second int64) (scale int, tick int64) {
	for scale < len(c)-1 && second-c[scale] >= ticks*tickWidths[scale] {
		scale++
	}
	return scale, c.tickAt(scale, second)
}

func (c *clock) tickAt(scale int, second int64) int64 {
	return min(max(second-c[scale], 0)/tickWidths[scale], ticks)
}

// timelineAt returns the timeline at the finest scale that reaches nine keys in ten.
func (t *totals) timelineAt(c *clock) []Bucket {
	scale, all := 0, sum(t.ttls[:]).Keys
	for reached := sum(t.timeline[0][:]).Keys; 10*reached < 9*all; reached += sum(t.timeline[scale][:]).Keys {
		scale++
	}
	counts := slices.Clone(t.timeline[scale][:])
	for other := range t.timeline {
		for tick, count := range t.timeline[other] {
			if other < scale {
				counts[c.tickAt(scale, c[other]+int64(tick)*tickWidths[other])].add(count)
			} else if other > scale {
				counts[ticks].add(count)
			}
		}
	}
	return histogram(counts, func(i int) int64 { return c[scale] + int64(i)*tickWidths[scale] })
}
