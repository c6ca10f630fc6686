package summary

import (
	"strings"

	"github.com/rdblens/rdblens/report/text"
)

// A band is one line of a spread.
type band struct {
	label string
	keys  int64
}

// bands gathers a histogram's buckets into fewer, and leaves out the empty ones.
func bands(buckets []Bucket, spell func(int64) string, ends ...int64) (lines []band) {
	from := int64(0)
	for _, to := range append(ends, 0) {
		line := band{label: "< " + spell(to)}
		if to == 0 {
			line.label = "≥ " + spell(from)
		}
		for _, b := range buckets {
			if b.From >= from && (b.From < to || to == 0) {
				line.keys += b.Keys
			}
		}
		if from = to; line.keys > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// spreads shows the keys by size, TTL and idle time, side by side.
func (p *page) spreads() {
	roundSize := func(n int64) string { return strings.NewReplacer(".00", "", ".0", "").Replace(text.Size(n)) }
	ttls := bands(p.TTLs, text.Age, hour, day, 7*day, 30*day)
	if p.Expired.Keys > 0 {
		ttls = append([]band{{"expired", p.Expired.Keys}}, ttls...)
	}
	undated := p.Keys - p.NoTTL.Keys // in dumps that have no time
	for _, line := range ttls {
		undated -= line.keys
	}
	if undated > 0 {
		ttls = append(ttls, band{"some", undated})
	}
	if p.NoTTL.Keys > 0 {
		ttls = append(ttls, band{"none", p.NoTTL.Keys})
	}
	spreads, barWidth := [][]band{bands(p.Sizes, roundSize, 128, 1<<10, 16<<10, 1<<20, 16<<20), ttls}, 12
	if len(p.Idle) > 0 {
		spreads, barWidth = append(spreads, bands(p.Idle, text.Age, hour, day, 7*day, 30*day)), 0
	}

	var columns []text.Column
	var rows [][]string
	for i, spread := range spreads {
		columns = append(columns, text.Column{Title: [...]string{"size", "TTL", "idle"}[i]}, text.Column{Title: "keys", Right: true},
			text.Column{Title: strings.Repeat(" ", max(barWidth, 1)), Style: text.Cyan})
		for j, line := range spread {
			if j == len(rows) {
				rows = append(rows, make([]string, 3*len(spreads)))
			}
			copy(rows[j][3*i:], []string{line.label, text.Count(line.keys), text.Bar(line.keys, p.Keys, barWidth)})
		}
	}
	p.heading("Spread", "")
	p.WriteString(p.Table(columns, rows))
}
