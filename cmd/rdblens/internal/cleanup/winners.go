package cleanup

import (
	"bytes"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

// winners holds the top keys back until Close, as every command depends on the last of them.
type winners struct {
	script *Script
	keys   []winner
}

type winner struct {
	entry parser.Entry
	batch *batch // for its dump
}

type winnersBatch struct {
	*winners
	batch *batch
}

func (w *winners) NewBatch(d report.Dump) report.Batch {
	return winnersBatch{w, w.script.newBatch(d.Header)}
}

func (w winnersBatch) Add(e *parser.Entry) bool {
	kept := winner{*e, w.batch}
	kept.entry.Key = bytes.Clone(e.Key)
	w.keys = append(w.keys, kept)
	return false
}

func (winnersBatch) Flush() error { return nil }

func (w *winners) Close() error {
	if len(w.keys) > 0 {
		w.script.options.holdTo(&w.keys[len(w.keys)-1].entry)
	}
	for i, k := range w.keys {
		if k.batch.Add(&k.entry) || i+1 == len(w.keys) || w.keys[i+1].batch != k.batch {
			if err := k.batch.Flush(); err != nil {
				return err
			}
		}
	}
	return nil
}
