package parquet

import (
	pq "github.com/parquet-go/parquet-go"

	"github.com/rdblens/rdblens/report"
)

// An encoder feeds one column to the library, in runs that stay in a core's cache.
type encoder struct {
	to      *pq.ColumnWriter
	convert converter
	run     [256]pq.Value
}

// A converter fills values with a column of r, beginning at a row.
type converter func(values []pq.Value, r *rows, from int)

func (e *encoder) encode(r *rows) error {
	for from := 0; from < r.len(); from += len(e.run) {
		values := e.run[:min(len(e.run), r.len()-from)]
		e.convert(values, r, from)
		if _, err := e.to.WriteRowValues(values); err != nil {
			return err
		}
	}
	return nil
}

func converterOf(c report.Column) converter {
	switch {
	case c == report.Key:
		return convertKeys
	case c.Kind() == report.Text:
		return func(values []pq.Value, r *rows, from int) {
			for i, label := range r.labels[c][from:][:len(values)] {
				values[i] = *label
			}
		}
	}
	recent := &recentNumbers{nullable: c.Nullable()}
	return func(values []pq.Value, r *rows, from int) {
		recent.convert(values, r.numbers[c][from:][:len(values)])
	}
}

func convertKeys(values []pq.Value, r *rows, from int) {
	start := r.keyStart(from)
	for i, end := range r.keyEnds[from:][:len(values)] {
		values[i], start = pq.ByteArrayValue(r.keys[start:end]), end
	}
}

func repeat(label *pq.Value) converter {
	return func(values []pq.Value, _ *rows, _ int) {
		for i := range values {
			values[i] = *label
		}
	}
}

// recentNumbers keeps the Values of numbers met lately, as copying one is much quicker than making it.
type recentNumbers struct {
	nullable bool
	slots    [251]struct { // a prime, as sizes are multiples of 8
		tag   int64 // the number XOR Null, so that a slot begins as the zero Value, which is null
		value pq.Value
	}
}

func (r *recentNumbers) convert(values []pq.Value, numbers []int64) {
	for i, n := range numbers {
		tag := n ^ report.Null
		slot := &r.slots[uint64(tag)%uint64(len(r.slots))]
		switch {
		case slot.tag == tag:
			values[i] = slot.value
			continue
		case n == report.Null:
			values[i] = pq.Value{}
			continue
		case r.nullable:
			values[i] = pq.Int64Value(n).Level(0, 1, 0)
		default:
			values[i] = pq.Int64Value(n)
		}
		slot.tag, slot.value = tag, values[i]
	}
}
