package parser

// A dialect says what each first byte of a record means. Servers that forked
// from Redis give the same numbers to different things.
type dialect struct {
	newest  int // RDB version
	layouts [256]layout
	opcodes [256]func(*decoder)
}

// A layout is one way to store a value. Its walk may refine the encoding.
type layout struct {
	typ      Type
	encoding Encoding
	walk     func(*decoder)
}

// commonDialect is RDB 11, the last version before the forks.
func commonDialect() *dialect {
	return &dialect{
		newest: 11,
		layouts: [256]layout{
			0:  {String, Raw, (*decoder).string},
			1:  {List, LinkedList, (*decoder).linkedList},
			2:  {Set, Hashtable, (*decoder).set},
			3:  {SortedSet, Skiplist, skiplist((*cursor).textScore)},
			4:  {Hash, Hashtable, (*decoder).hash},
			5:  {SortedSet, Skiplist, skiplist((*cursor).float64)},
			6:  {Module, Raw, (*decoder).untaggedModule},
			7:  {Module, Raw, (*decoder).module},
			9:  {Hash, Zipmap, (*decoder).zipmap},
			10: {List, Ziplist, packed(Ziplist, Value)},
			11: {Set, Intset, (*decoder).intset},
			12: {SortedSet, Ziplist, packed(Ziplist, Member, score)},
			13: {Hash, Ziplist, packed(Ziplist, Field, Value)},
			14: {List, Quicklist, quicklist(Ziplist)},
			15: {Stream, StreamTree, stream(streamBasic)},
			16: {Hash, Listpack, packed(Listpack, Field, Value)},
			17: {SortedSet, Listpack, packed(Listpack, Member, score)},
			18: {List, Quicklist, quicklist(Listpack)},
			19: {Stream, StreamTree, stream(streamHistory)},
			20: {Set, Listpack, packed(Listpack, Member)},
			21: {Stream, StreamTree, stream(streamActiveTimes)},
		},
		opcodes: [256]func(*decoder){
			244: (*decoder).slotInfo,
			245: (*decoder).function,
			246: (*decoder).describedFunction,
			247: (*decoder).moduleAux,
			248: (*decoder).idle,
			249: (*decoder).frequency,
			250: (*decoder).aux,
			251: skipping(2), // how many keys follow, as a hint
			252: (*decoder).expiry,
			253: (*decoder).expiryInSeconds,
			254: (*decoder).database,
			255: (*decoder).end,
		},
	}
}

func redisDialect() *dialect {
	d := commonDialect()
	d.newest = 14
	d.layouts[22] = layout{Hash, Hashtable, (*decoder).hashWithAbsoluteTTLs}
	d.layouts[23] = layout{Hash, ListpackEx, (*decoder).listpackWithTTLs}
	d.layouts[24] = layout{Hash, Hashtable, (*decoder).hashWithRelativeTTLs}
	d.layouts[25] = layout{Hash, ListpackEx, (*decoder).hintedListpackWithTTLs}
	d.layouts[26] = layout{Stream, StreamTree, stream(streamIdempotent)}
	d.layouts[27] = layout{Stream, StreamTree, stream(streamReleases)}
	d.layouts[28] = layout{Array, SlicedArray, (*decoder).array}
	d.opcodes[107] = skipping(1) // Redis Enterprise: the next key's rank in RAM
	d.opcodes[243] = (*decoder).keyMetadata
	return d
}

func valkeyDialect() *dialect {
	d := commonDialect()
	d.newest = 80
	d.layouts[22] = layout{Hash, Hashtable, (*decoder).hashWithTrailingTTLs}
	d.opcodes[243] = (*decoder).slotImport
	return d
}
