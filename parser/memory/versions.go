package memory

// A layout is how one server version arranges its data and counts it.
type layout struct {
	product      string
	major, minor int
	rdbVersion   int
	checked      bool // compared with a running server

	// Keys and strings.
	keyInObject    bool // the name and the expiry share the value's allocation
	sharesIntegers bool
	embedding      embedding
	embedLimit     int64
	tightHeaders   bool  // a string's header has to fit its length field too
	slotLinks      int64 // per key in a cluster
	slotTables     bool  // a cluster has a keyspace table per slot

	// Counting.
	countsAsked bool // blobs count unrounded
	keepsTotals bool // collections keep a running total, so nothing is averaged

	// Lists.
	quicklist, quicklistNode int64
	packsLists               bool

	// Tables.
	table                int64
	buckets              bool // cache-line buckets in place of chains
	bareSets, bareTables bool // an element alone in its slot needs no entry
	joinsFields          bool // a hash's field and value share an allocation
	hashMetadata         int64
	fieldExpiry          int64
	packedExpiries       int64

	// Sorted sets.
	sortedSet    Size
	skiplistNode int64
	memberInNode bool

	// Streams.
	stream, group, consumer, pending int64
	measuresTrees                    bool // radix trees count their real bytes
	tree                             int64
}

// An embedding is a rule for when a string shares its object's allocation.
type embedding uint8

const (
	shortValue       embedding = iota // the value is within the limit
	shortKeyAndValue                  // the name and the value are, together
	smallObject                       // the whole object is
	overPointer                       // the same, with the value in place of the pointer to it
)

// layouts lists each product's versions from old to new. A version is written
// as what it changed.
func layouts() []layout {
	all := make([]layout, 0, 20)
	release := func(l *layout, major, minor, rdbVersion int, checked bool) {
		l.major, l.minor, l.rdbVersion, l.checked = major, minor, rdbVersion, checked
		all = append(all, *l)
	}

	redis := layout{
		product: "redis", sharesIntegers: true, embedLimit: 44, countsAsked: true,
		quicklist: 40, quicklistNode: 32, table: 96, sortedSet: both(688), skiplistNode: 24,
		stream: 40, group: 32, consumer: 24, pending: 24, tree: 24,
	}
	release(&redis, 6, 2, 9, true)

	redis.countsAsked, redis.slotLinks = false, 16
	redis.quicklistNode, redis.table, redis.stream, redis.group = 40, 56, 80, 40
	release(&redis, 7, 0, 10, true)

	redis.packsLists, redis.bareSets, redis.consumer = true, true, 32
	release(&redis, 7, 2, 11, true)
	valkey := redis

	redis.slotLinks, redis.slotTables = 0, true
	redis.fieldExpiry, redis.packedExpiries = 18, 32
	release(&redis, 7, 4, 12, true)

	redis.keyInObject, redis.sharesIntegers, redis.tightHeaders = true, false, true
	redis.embedding, redis.embedLimit = shortKeyAndValue, 41
	redis.countsAsked, redis.keepsTotals, redis.quicklist = true, true, 48
	redis.bareTables, redis.joinsFields, redis.fieldExpiry, redis.packedExpiries = true, true, 16, 24
	redis.sortedSet, redis.skiplistNode, redis.memberInNode = both(696), 16, true
	redis.stream, redis.group, redis.pending, redis.measuresTrees, redis.tree = 160, 56, 64, true, 32
	release(&redis, 8, 6, 13, true)

	redis.group = 64
	release(&redis, 8, 8, 14, true)

	valkey.product, valkey.slotLinks, valkey.slotTables = "valkey", 0, true
	valkey.keyInObject, valkey.sharesIntegers, valkey.tightHeaders = true, false, true
	valkey.embedding, valkey.embedLimit = smallObject, 64
	valkey.buckets, valkey.table, valkey.joinsFields, valkey.hashMetadata, valkey.fieldExpiry = true, 72, true, 8, 8
	valkey.measuresTrees, valkey.tree = true, 32
	release(&valkey, 9, 0, 80, true)

	valkey.embedding, valkey.embedLimit, valkey.table = overPointer, 128, 80
	valkey.sortedSet, valkey.skiplistNode, valkey.memberInNode = Size{544, 656}, 17, true
	release(&valkey, 9, 1, 80, true)
	return all
}
