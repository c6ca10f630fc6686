package parser

import "math"

const maxIntegerDigits = 20 // of an int64, with its sign

// string walks an S.
func (d *decoder) string() {
	if !d.measuring {
		d.in.skipString()
		return
	}
	var (
		s         stringHead
		value     int64
		isInteger bool
	)
	text, whole := d.in.shortString()
	if whole {
		s.size = int64(len(text))
	} else if s = d.valueHead(); s.form != integer && s.size <= maxIntegerDigits {
		text, whole = d.open(s).buf, true
	}
	if whole {
		// The dump holds only 32-bit values as integers, but a server holds all 64.
		value, isInteger = parseInteger(text)
		if d.count(s.size); d.exporting {
			d.exportWhole(Value, text)
		}
	} else {
		value, isInteger = s.value, s.form == integer
		d.elementBody(Value, s)
	}
	e := &d.entry
	e.Elements = s.size
	if isInteger {
		e.Encoding, e.Integer = Int, value
		d.sized(d.model.Integer(d.head(), value))
		return
	}
	size, embedded := d.model.String(d.head(), s.size)
	if embedded {
		e.Encoding = Embstr
	}
	d.sized(size)
}

// parseInteger accepts only the text that an int64 prints as, so not "007" or "+1".
func parseInteger(text []byte) (int64, bool) {
	limit := uint64(math.MaxInt64)
	negative := len(text) > 1 && text[0] == '-'
	if negative {
		text, limit = text[1:], limit+1
	}
	if len(text) == 0 || len(text) >= maxIntegerDigits || text[0] == '0' && (negative || len(text) > 1) {
		return 0, false
	}
	var magnitude uint64
	for _, b := range text {
		if b-'0' > 9 {
			return 0, false
		}
		magnitude = magnitude*10 + uint64(b-'0')
	}
	if negative {
		return -int64(magnitude), magnitude <= limit
	}
	return int64(magnitude), magnitude <= limit
}
