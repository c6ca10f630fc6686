package summary

import (
	"slices"
	"sort"

	"github.com/rdblens/rdblens/parser"
)

const longestName = 1024 // bytes kept of a key's name

// A keptKey is a key that outlives the walk.
type keptKey struct {
	parser.Entry
	nameBytes int
	dump      int
}

func (k *keptKey) set(from *keptKey) {
	name := append(k.Key[:0], from.Key[:min(len(from.Key), longestName)]...)
	*k = *from
	k.Key = name
}

func (k *keptKey) whole() bool { return k.nameBytes <= longestName }

func (k *keptKey) describe() Key {
	key := Key{
		Key: spell(k.Key), Dump: k.dump, Database: k.Database, Type: k.Type.String(), Encoding: spell([]byte(k.EncodingName())),
		Size: k.Size, Elements: k.Elements, Largest: k.Largest,
	}
	if !k.whole() {
		key.NameBytes = int64(k.nameBytes)
	}
	if k.Expires {
		key.ExpiryMs = new(k.ExpiryMs)
	}
	if k.Idle >= 0 {
		key.Idle = new(k.Idle)
	}
	if k.LFU >= 0 {
		key.LFU = new(k.LFU)
	}
	return key
}

// A list holds the keys that measure most, and the first runner-up.
type list struct {
	length  int
	measure func(*keptKey) int64
	keys    []*keptKey
}

// floor is what a later key must exceed.
func (l *list) floor() int64 {
	if len(l.keys) <= l.length {
		return -1
	}
	return l.measure(l.keys[l.length])
}

func (l *list) offer(k *keptKey) {
	measure := l.measure(k)
	if measure <= l.floor() {
		return
	}
	var kept *keptKey
	if len(l.keys) > l.length {
		kept, l.keys = l.keys[l.length], l.keys[:l.length]
	} else {
		kept = new(keptKey)
	}
	kept.set(k)
	l.keys = slices.Insert(l.keys, sort.Search(len(l.keys), func(i int) bool { return l.measure(l.keys[i]) < measure }), kept)
}

func (l *list) listed() []*keptKey { return l.keys[:min(len(l.keys), l.length)] }

func (l *list) top() Top {
	top := Top{Keys: []Key{}, Threshold: max(l.floor(), 0)}
	for _, k := range l.listed() {
		top.Keys = append(top.Keys, k.describe())
	}
	return top
}

type lists struct {
	biggest, hottest     list
	hotIfOwn             list // see sharing
	biggestOf, longestOf [parser.NumTypes]list
	// These are for findings.
	big, hotAndBig, backlogs list
	allBig                   Count
}

func newLists() lists {
	size := func(k *keptKey) int64 { return k.Size }
	lfu := func(k *keptKey) int64 { return k.LFU }
	l := lists{
		biggest: list{length: 100, measure: size}, hottest: list{length: 20, measure: lfu}, hotIfOwn: list{length: 20, measure: lfu},
		big: list{length: 20, measure: size}, hotAndBig: list{length: 10, measure: lfu},
		backlogs: list{length: 10, measure: func(k *keptKey) int64 { return k.Pending }},
	}
	for t := range parser.NumTypes {
		l.biggestOf[t] = list{length: 10, measure: size}
		l.longestOf[t] = list{length: 10, measure: func(k *keptKey) int64 { return k.Elements }}
	}
	return l
}

func (l *lists) offer(k *keptKey, big, doubtful bool) {
	l.biggest.offer(k)
	if doubtful {
		l.hotIfOwn.offer(k)
	} else {
		l.hottest.offer(k)
	}
	l.biggestOf[k.Type].offer(k)
	l.longestOf[k.Type].offer(k)
	if big {
		l.big.offer(k)
		l.hotAndBig.offer(k)
		l.allBig.add(Count{1, k.Size})
	}
	if hasBacklog(&k.Entry) {
		l.backlogs.offer(k)
	}
}

// floors let a worker pass over the keys that no list would take.
type floors struct {
	size, elements [parser.NumTypes]int64
	lfu, lfuIfOwn  int64
}

func noFloors() floors {
	l := newLists()
	return l.floors()
}

func (l *lists) floors() floors {
	f := floors{lfu: l.hottest.floor(), lfuIfOwn: l.hotIfOwn.floor()}
	for t := range parser.NumTypes {
		f.size[t], f.elements[t] = min(l.biggest.floor(), l.biggestOf[t].floor()), l.longestOf[t].floor()
	}
	return f
}

func (f *floors) passedBy(e *parser.Entry, doubtful bool) bool {
	lfu := f.lfu
	if doubtful {
		lfu = f.lfuIfOwn
	}
	return e.Size > f.size[e.Type] || e.Elements > f.elements[e.Type] || e.LFU > lfu ||
		hasBacklog(e) || e.Type == parser.Module
}
