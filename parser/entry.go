package parser

// An Entry is one key. It and its Key are borrowed: copy what must outlive the
// call or the turn of the loop that gave it.
type Entry struct {
	Database int64
	Key      []byte
	Type     Type
	Expires  bool
	ExpiryMs int64 // Unix time
	Idle     int64 // seconds, or -1 without an LRU policy
	LFU      int64 // logarithmic counter, or -1 without an LFU policy
	RDBType  byte  // the number of the value's layout in the dump
	metadata int32 // classes that modules have attached

	// The rest is known once the value has been walked.
	Encoding   Encoding
	Module     string // the type's name, for a module's value
	Size       int64  // what MEMORY USAGE key SAMPLES 0 reports
	Heap       int64  // what the key adds to used_memory
	Elements   int64  // STRLEN, LLEN, SCARD, ZCARD, HLEN, XLEN, ARCOUNT or VCARD; a path hash's paths
	Largest    int64  // bytes of the longest element as a client reads it
	Serialized int64  // bytes of the value in the dump, as DEBUG OBJECT counts them

	Integer      int64 // the value of a string whose encoding is Int
	DataBytes    int64 // of all elements as a client reads them, scores aside
	LongElements int64 // in a table or skiplist, those too long for a compact encoding
	Compressed   int64 // bytes that the dump holds as LZF
	Uncompressed int64 // what those inflate to
	FieldTTLs    int64 // fields or members with an expiry of their own
	Pending      int64 // stream entries awaiting acknowledgement, over all groups
}

// ExpiredAt reports whether the key's time had passed by then. As on a server, it lives through its last millisecond.
func (e *Entry) ExpiredAt(unixMs int64) bool { return e.Expires && e.ExpiryMs < unixMs }

// EncodingName is the encoding as OBJECT ENCODING spells it, or a module type's name.
func (e *Entry) EncodingName() string {
	if e.Type == Module {
		return e.Module
	}
	return e.Encoding.String()
}

// Type is the kind of a value, as clients see it.
type Type uint8

// The types. NumTypes sizes an array that is indexed by them.
const (
	String Type = iota
	List
	Set
	SortedSet
	Hash
	Stream
	Array
	Module
	PathHash // Valkey's: each Member is a path, and its fields and values follow it
	Cron     // KeyDB's: its parts come as fields and values
	NumTypes
)

var typeNames = [NumTypes]string{
	String: "string", List: "list", Set: "set", SortedSet: "sortedset", Hash: "hash",
	Stream: "stream", Array: "array", Module: "module", PathHash: "pathhash", Cron: "cron",
}

func (t Type) String() string { return typeNames[t] }

// Encoding is how a server holds a value.
type Encoding uint8

// The encodings. NumEncodings sizes an array that is indexed by them.
const (
	Raw Encoding = iota
	Int
	Embstr
	Listpack
	ListpackEx
	Ziplist
	Zipmap
	Intset
	Quicklist
	LinkedList
	Hashtable
	Skiplist
	StreamTree
	SlicedArray
	TemplateListpack
	TemplateArray
	PathTree
	NumEncodings
)

var encodingNames = [NumEncodings]string{
	Raw: "raw", Int: "int", Embstr: "embstr", Listpack: "listpack", ListpackEx: "listpackex",
	Ziplist: "ziplist", Zipmap: "zipmap", Intset: "intset", Quicklist: "quicklist", LinkedList: "linkedlist",
	Hashtable: "hashtable", Skiplist: "skiplist", StreamTree: "stream", SlicedArray: "sliced-array",
	TemplateListpack: "template-listpack", TemplateArray: "template-array", PathTree: "pathhash",
}

func (e Encoding) String() string { return encodingNames[e] }
