package parser

import (
	"cmp"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	blockSize      = 256 << 10 // with its output, stays in a core's cache
	largeBlockSize = 2 << 20   // tried when a record outgrows a block; one larger still is streamed
	maxWorkers     = 12        // more would only queue for the input
	quotedKeySize  = 100       // bytes of a key that an Error keeps
)

// Scan decodes the dump on several cores, and verifies it to its end.
//
// newVisitor is called once for each worker, never twice at once. A visitor that
// has gathered too much before a block ends may call flush, which waits for the
// earlier blocks and then runs its Flush. The keys before a fault are flushed
// before it is returned. Where blocks end depends only on the dump's bytes.
func (r *Reader) Scan(newVisitor func(flush func()) Visitor) error {
	if r.lead == nil {
		return errors.New("the dump has been read already")
	}
	s := &scan{reader: r, lead: r.lead, newVisitor: newVisitor}
	s.turned.L = &s.order
	workers := cmp.Or(r.Workers, min(runtime.GOMAXPROCS(0)+1, maxWorkers))
	s.unstarted, s.assistants = workers-1, make([]assistant, min(workers, runtime.GOMAXPROCS(0)))
	r.lead = nil
	s.newWorker().run()
	s.workers.Wait()
	return s.err
}

// A scan has no goroutine for reading or for writing. Each worker in turn reads
// a block and finds its last whole record, then decodes it while the bytes are
// still in its cache, then waits its turn to flush.
type scan struct {
	reader     *Reader
	newVisitor func(flush func()) Visitor
	workers    sync.WaitGroup
	assistants []assistant
	failed     atomic.Bool

	input     sync.Mutex // guards the next three, and the reader
	lead      *decoder
	tickets   int
	unstarted int

	order   sync.Mutex
	turned  sync.Cond
	turn    int    // the ticket whose worker may flush, and use the next two
	err     error  // the first in file order
	lastKey []byte // of the blocks flushed
}

type worker struct {
	decoder
	scan   *scan
	buf    []byte
	ticket int
}

func (s *scan) newWorker() *worker {
	w := &worker{scan: s, decoder: decoder{reader: s.reader, dialect: s.lead.dialect, model: s.reader.Model, assistants: s.assistants}}
	w.visitor = s.newVisitor(func() {
		if w.flush(); s.err != nil {
			fail(s.err)
		}
	})
	return w
}

func (w *worker) run() {
	s := w.scan
	for {
		s.input.Lock()
		if s.reader.ended || s.failed.Load() {
			s.input.Unlock()
			return
		}
		w.ticket = s.tickets
		s.tickets++
		w.resume(&s.lead.entry)
		if !w.cut() {
			err := w.decodeAlone()
			s.input.Unlock()
			w.finish(err)
			continue
		}
		if s.unstarted > 0 && s.lead.in.err == nil {
			s.unstarted--
			s.workers.Go(s.newWorker().run)
		}
		s.input.Unlock()
		w.finish(attempt(w.decodeBlock))
	}
}

// cut gives w the next run of whole records, if any can be had. It reports no
// fault: the record at fault is left for decodeAlone to meet.
func (w *worker) cut() bool {
	lead := w.scan.lead
	in := &lead.in
	in.moveTo(w.buf)
	for _, size := range [...]int{blockSize, largeBlockSize} {
		in.load(size)
		w.buf = in.buf
		stoppedBy := lead.skipBuffered()
		if in.pos > 0 {
			in.settle()
			w.in = cursor{buf: in.buf[:in.pos], base: in.base, short: errTruncated}
			return true
		}
		if !errors.Is(stoppedBy, errTruncated) || in.err != nil {
			break
		}
	}
	return false
}

// skipBuffered passes the whole records in the buffer, and returns what stopped it.
func (d *decoder) skipBuffered() error {
	src, end := d.in.src, 0
	d.in.src = nil
	err := attempt(func() {
		for {
			end = d.in.pos
			d.step()
		}
	})
	d.in.src, d.in.pos = src, end
	return err
}

func (w *worker) decodeBlock() {
	for w.in.pos < len(w.in.buf) {
		w.step()
	}
}

// decodeAlone streams records while every other worker waits. It takes at least
// a part of a block, so that many such records cost no more than one large one.
func (w *worker) decodeAlone() error {
	s := w.scan
	if w.awaitTurn(); s.err != nil {
		return s.err
	}
	w.in = s.lead.in
	err := attempt(func() {
		for enough := w.in.offset() + blockSize/4; w.in.offset() < enough && !s.reader.ended; {
			w.step()
		}
	})
	s.lead.in, w.buf = w.in, w.in.buf
	s.lead.resume(&w.entry)
	s.failed.Store(err != nil)
	return err
}

func (w *worker) awaitTurn() {
	s := w.scan
	s.order.Lock()
	for s.turn != w.ticket {
		s.turned.Wait()
	}
	s.order.Unlock()
}

func (w *worker) flush() {
	if w.awaitTurn(); w.scan.err == nil && w.visitor.Flush != nil {
		w.scan.err = w.visitor.Flush()
	}
}

// finish flushes the worker's block, notes what ended it, and passes the turn on.
func (w *worker) finish(fault error) {
	s := w.scan
	w.flush()
	if w.lastKey != nil {
		s.lastKey = append([]byte{}, w.lastKey[:min(len(w.lastKey), quotedKeySize)]...)
		w.lastKey = nil
	}
	if s.err == nil && fault != nil {
		s.err = &Error{Offset: w.in.offset(), LastKey: s.lastKey, Err: fault}
	}
	if s.err != nil {
		s.failed.Store(true)
	}
	s.order.Lock()
	s.turn++
	s.order.Unlock()
	s.turned.Broadcast()
}
