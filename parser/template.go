package parser

import (
	"errors"
	"fmt"
)

// maxTemplateBytes bounds all hash templates together, as they are kept to the end of the dump.
const maxTemplateBytes = 512 << 20

// A template is the field names that Redis stores once for all hashes that have them.
type template struct {
	names []byte // end to end
	ends  []int32
}

// template keeps L id, n×(S name).
func (d *decoder) template() {
	const perTemplate, perName = 96, 4
	d.alone()
	r, id := d.reader, d.in.length()
	charge := func(n int64) {
		if r.templateBytes += n; r.templateBytes > maxTemplateBytes {
			fail(errors.New("hash templates are over the limit of 512 MB; if the server has fewer, copy or save the dump again"))
		}
	}
	charge(perTemplate)
	var t template
	for range d.in.size() {
		s := d.in.stringHead()
		charge(s.size + perName)
		t.names = d.appendString(t.names, s)
		t.ends = append(t.ends, int32(len(t.names)))
	}
	if _, twice := r.templates[id]; twice || t.ends == nil {
		damaged(fmt.Sprintf("hash template %d is repeated or has no fields", id))
	}
	if r.templates == nil {
		r.templates = map[uint64]template{}
	}
	r.templates[id] = t
}

// templateFields takes each name of a template, and then has value read what it holds.
func (d *decoder) templateFields(id uint64, value func()) {
	t, known := d.reader.templates[id]
	if !known {
		damaged(fmt.Sprintf("a hash has template %d, which is not in the dump", id))
	}
	d.entry.Elements = int64(len(t.ends))
	var start int32
	for _, end := range t.ends {
		if d.count(int64(end - start)); d.exporting {
			d.exportKnown(Field, t.names[start:end])
		}
		start = end
		value()
	}
}

// templateListpack walks an S that holds a listpack of a template's id and a value for each field.
func (d *decoder) templateListpack() {
	if !d.openPack(Listpack) {
		return
	}
	d.templateFields(uint64(d.listpackInteger()), func() { d.count(d.listpackItem(Value).length()) })
	d.closePack()
	d.sized(d.model.Packed(d.head(), d.pack.size))
}

// templateArray walks L id, and an S for each of that template's fields.
func (d *decoder) templateArray() {
	d.tally.Reset()
	d.templateFields(d.in.length(), func() {
		if n := d.element(Value); d.measuring {
			d.model.AddTemplateValue(&d.tally, n)
		}
	})
	if d.measuring {
		d.sized(d.model.TemplateArray(d.head(), &d.tally))
	}
}
