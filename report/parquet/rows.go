package parquet

import (
	"slices"
	"sort"

	pq "github.com/parquet-go/parquet-go"

	"github.com/rdblens/rdblens/report"
)

const (
	numColumns = len(report.Row{})
	rowSize    = 128 // what a row counts for, besides its key
)

// rows holds rows by column. Columns that are not written stay empty.
type rows struct {
	numbers [numColumns][]int64
	labels  [numColumns][]*pq.Value // text that repeats
	keys    []byte
	keyEnds []int // one for every row
}

func (r *rows) len() int  { return len(r.keyEnds) }
func (r *rows) size() int { return r.len()*rowSize + len(r.keys) }

func (r *rows) keyStart(row int) int {
	if row == 0 {
		return 0
	}
	return r.keyEnds[row-1]
}

func (r *rows) reset() {
	for c := range numColumns {
		r.numbers[c], r.labels[c] = r.numbers[c][:0], r.labels[c][:0]
	}
	r.keys, r.keyEnds = r.keys[:0], r.keyEnds[:0]
}

// fill appends src's rows, from the given one until r makes a chunk, and returns the next.
func (r *rows) fill(src *rows, from int, columns []report.Column) (to int) {
	start, room := src.keyStart(from), chunkSize-r.size()
	to = from + sort.Search(src.len()-from, func(n int) bool { return n*rowSize+src.keyStart(from+n)-start >= room })
	for _, c := range columns {
		if c.Kind() != report.Text {
			r.numbers[c] = append(r.numbers[c], src.numbers[c][from:to]...)
		} else if c != report.Key {
			r.labels[c] = append(r.labels[c], src.labels[c][from:to]...)
		}
	}
	shift := len(r.keys) - start
	for _, end := range src.keyEnds[from:to] {
		r.keyEnds = append(r.keyEnds, end+shift)
	}
	r.keys = append(r.keys, src.keys[start:src.keyStart(to)]...)
	return to
}

func (r *rows) encode(to *pq.ColumnWriter, c report.Column) error {
	return write(to, r.len(), func(values []pq.Value, from int) {
		switch {
		case c == report.Key:
			start := r.keyStart(from)
			for i, end := range r.keyEnds[from:][:len(values)] {
				values[i], start = pq.ByteArrayValue(r.keys[start:end]), end
			}
		case c.Kind() == report.Text:
			for i, label := range r.labels[c][from:][:len(values)] {
				values[i] = *label
			}
		default:
			for i, n := range r.numbers[c][from:][:len(values)] {
				if n == report.Null {
					values[i] = pq.Value{}
				} else {
					values[i] = pq.Int64Value(n).Level(0, 1, 0)
				}
			}
		}
	})
}

func encodeConstant(to *pq.ColumnWriter, text string, n int) error {
	label := newLabel(text)
	return write(to, n, func(values []pq.Value, _ int) {
		for i := range values {
			values[i] = *label
		}
	})
}

func write(to *pq.ColumnWriter, n int, get func(values []pq.Value, from int)) error {
	values := slices.Grow([]pq.Value(nil), min(n, 256))
	for from := 0; from < n; from += len(values) {
		values = values[:min(n-from, 256)]
		get(values, from)
		if _, err := to.WriteRowValues(values); err != nil {
			return err
		}
	}
	return nil
}

func newLabel(text string) *pq.Value {
	return new(pq.ByteArrayValue(report.AppendKey(nil, []byte(text))))
}
