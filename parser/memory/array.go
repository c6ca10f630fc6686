package memory

// An array is cut into slices of indexes. A directory points to the slices, or,
// once it would outgrow one block, to blocks of such pointers.
const (
	arrayHeader    = 80
	sliceHeader    = 32
	sliceIndexes   = 4096
	blockSlices    = 2048
	directoryEntry = 24
	sparseLimit    = 10 // elements that a slice lists before it becomes a window of indexes
)

// An array follows a load, which sets the indexes in rising order.
type array struct {
	first, last uint64 // indexes in the current slice
	inSlice     int64
	blocks      int64
}

// AddArrayElement adds the element at index. heapLen is its length, or 0 for
// an integer, a float or a short string, which are held inline.
func (m *Model) AddArrayElement(t *Tally, index uint64, heapLen int64) {
	var bytes int64
	switch {
	case heapLen >= 1<<15:
		bytes = sizeClass(8 + heapLen)
	case heapLen > 0:
		bytes = sizeClass(2 + heapLen)
	}
	a := &t.array
	if t.count == 0 || index/sliceIndexes != a.last/sliceIndexes {
		if t.count == 0 || index/(sliceIndexes*blockSlices) != a.last/(sliceIndexes*blockSlices) {
			a.blocks++
		}
		bytes += a.slice()
		a.first, a.inSlice = index, 0
	}
	a.last = index
	a.inSlice++
	t.add(both(bytes))
}

// slice is the bytes of the current slice.
func (a *array) slice() int64 {
	if a.inSlice == 0 {
		return 0
	}
	if a.inSlice > sparseLimit {
		return sizeClass(sliceHeader + 8*powerOfTwo(int64((a.last-a.first)%sliceIndexes)+1))
	}
	room := min(powerOfTwo(max(a.inSlice, 4)), sparseLimit)
	return sizeClass(sliceHeader + (2*room+7)&^7 + 8*room)
}

func (a *array) directory() int64 {
	if slices := int64(a.last/sliceIndexes) + 1; slices <= blockSlices {
		return 8 * powerOfTwo(slices)
	}
	return sizeClass(directoryEntry*powerOfTwo(max(a.blocks, 4))) + a.blocks*8*blockSlices
}

// Array sizes an array.
func (m *Model) Array(k Key, t *Tally) Size {
	return m.head(k).plus(t.elements).plus(both(arrayHeader + t.array.slice() + t.array.directory()))
}
