package diff

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report/text"
)

const maxRows = 10

// WriteText writes the greatest changes, for people.
func (d *Diff) WriteText(w io.Writer, terminal text.Terminal) error {
	p := page{Terminal: terminal}
	p.totals(d)
	for _, note := range d.Notes {
		p.paragraph(text.Yellow, note)
	}
	before := p.Len()
	p.patterns(d.Patterns)
	p.keys(d.Keys)
	if p.Len() == before {
		p.paragraph("", "No pattern or big key changed.")
	}
	_, err := io.WriteString(w, p.String())
	return err
}

type page struct {
	text.Terminal
	strings.Builder
}

func (p *page) paragraph(style text.Style, words string) {
	p.WriteByte('\n')
	for _, line := range text.Wrap(words, p.Columns()) {
		p.WriteString(p.Paint(style, line) + "\n")
	}
}

// section writes the first rows of a table, or nothing if it has none.
func (p *page) section(title string, columns []text.Column, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	p.paragraph(text.Bold, title)
	p.WriteString(p.Table(columns, rows[:min(len(rows), maxRows)]))
	if len(rows) > maxRows {
		p.WriteString(p.Paint(text.Faint, fmt.Sprintf("  and %s more, which --format json lists", text.Count(int64(len(rows)-maxRows)))) + "\n")
	}
}

func (p *page) totals(d *Diff) {
	p.WriteString(p.Paint(text.Bold, d.headline()) + "\n")
	p.WriteString(p.Table([]text.Column{{Style: text.Faint}, {Shrink: true}, {}}, [][]string{d.Old.row("old"), d.New.row("new")}))
	p.WriteByte('\n')
	row := func(name string, spell func(int64) string, before, after int64) []string {
		return []string{name, spell(before), spell(after), signed(spell, after-before), rate(before, after)}
	}
	rows := [][]string{row("Memory", text.Size, d.Old.Size, d.New.Size)}
	for _, t := range d.Types {
		if t.Growth != 0 {
			rows = append(rows, row("  "+t.Type, text.Size, t.Old.Size, t.New.Size))
		}
	}
	p.WriteString(p.Table(
		[]text.Column{{}, {Title: "old", Right: true}, {Title: "new", Right: true}, {Title: "change", Right: true, Style: text.Bold}, {Right: true}},
		append(rows,
			row("Without a TTL", text.Size, d.Old.NoTTL.Size, d.New.NoTTL.Size),
			row("Real heap", text.Size, d.Old.Heap, d.New.Heap),
			row("Keys", text.Count, d.Old.Keys, d.New.Keys))))
}

func (d *Diff) headline() string {
	line := "Memory is unchanged"
	if d.Growth != 0 {
		line = fmt.Sprintf("Memory %s by %s", statusOf(d.Growth), text.Size(abs(d.Growth)))
	}
	if !d.Old.Time.IsZero() && d.New.Time.After(d.Old.Time) {
		line += " in " + text.Age(d.New.Time.Unix()-d.Old.Time.Unix())
	}
	return line
}

func (s Side) row(name string) []string {
	row := []string{name, text.Plural(int64(len(s.Sources)), "dump"), ""}
	if len(s.Sources) == 1 {
		row[1] = s.Sources[0]
	}
	if !s.Time.IsZero() {
		row[2] = s.Time.UTC().Format(time.DateTime + " UTC")
	}
	return row
}

func (p *page) patterns(patterns []Pattern) {
	rows := make(map[Status][][]string)
	var lostTTL, refolded [][]string
	for _, c := range greatestFirst(patterns, func(c Pattern) int64 { return c.Growth }) {
		name := cmp.Or(c.Pattern, `""`)
		if c.refolded() {
			name += " †"
		}
		row := []string{signed(text.Size, c.Growth), rate(c.Old.Size, c.New.Size), text.Size(c.New.Size), signed(text.Count, c.New.Keys-c.Old.Keys), name}
		if c.Status == New || c.Status == Vanished {
			row = slices.Delete(row, 1, 3)
		}
		rows[c.Status] = append(rows[c.Status], row)
		if c.LostTTL {
			lostTTL = append(lostTTL, []string{
				text.Share(c.NoTTL.Old.Keys, c.Old.Keys), text.Share(c.NoTTL.New.Keys, c.New.Keys), signed(text.Size, c.NoTTL.Growth), name,
			})
		}
		if c.refolded() && (c.Status != Unchanged || c.LostTTL) {
			refolded = append(refolded, []string{list(c.OldPatterns), list(c.NewPatterns)})
		}
	}
	pattern := text.Column{Title: "pattern", Shrink: true}
	columns := func(style text.Style) []text.Column {
		return []text.Column{{Title: "change", Right: true, Style: style}, {Right: true}, {Title: "now", Right: true}, {Title: "keys", Right: true}, pattern}
	}
	p.section("Patterns that grew", columns(text.Red), rows[Grew])
	p.section("New patterns", slices.Delete(columns(text.Red), 1, 3), rows[New])
	p.section("Patterns that lost their TTL", []text.Column{
		{Title: "no TTL before", Right: true}, {Title: "now", Right: true, Style: text.Red}, {Title: "never expiring", Right: true}, pattern,
	}, lostTTL)
	p.section("Patterns that shrank", columns(text.Green), rows[Shrank])
	p.section("Vanished patterns", slices.Delete(columns(text.Green), 1, 3), rows[Vanished])
	p.section("† Folded differently, so compared together", []text.Column{{Title: "old", Shrink: true}, {Title: "new", Shrink: true}}, refolded)
}

func (p *page) keys(keys []Key) {
	var grew, shrank [][]string
	severalDatabases := slices.ContainsFunc(keys, func(k Key) bool { return k.Database != 0 })
	for _, k := range greatestFirst(keys, func(k Key) int64 { return k.Growth }) {
		row := []string{signed(text.Size, k.Growth), k.Old.spell(), k.New.spell(), k.Type, "", cmp.Or(k.Key, `""`)}
		if severalDatabases {
			row[4] = "db " + strconv.FormatInt(k.Database, 10)
		}
		if k.Growth > 0 {
			grew = append(grew, row)
		} else {
			shrank = append(shrank, row)
		}
	}
	columns := func(style text.Style) []text.Column {
		return []text.Column{
			{Title: "change", Right: true, Style: style}, {Title: "old", Right: true}, {Title: "new", Right: true},
			{Title: "type"}, {}, {Title: "key", Shrink: true},
		}
	}
	p.section("Big keys that grew", columns(text.Red), grew)
	p.section("Big keys that shrank or are gone", columns(text.Green), shrank)
	if slices.ContainsFunc(keys, func(k Key) bool { return k.Old.AtMost || k.New.AtMost }) {
		p.paragraph(text.Faint, "≤ marks a key that was absent or too small to be listed. Its change is at least that shown.")
	}
}

func (s Size) spell() string {
	switch {
	case s.AtMost:
		return "≤ " + text.Size(s.Size)
	case s.Size == 0:
		return "absent"
	}
	return text.Size(s.Size)
}

// greatestFirst orders changes by their extent, up or down.
func greatestFirst[T any](changes []T, growth func(T) int64) []T {
	return slices.SortedStableFunc(slices.Values(changes), func(a, b T) int {
		return cmp.Compare(abs(growth(b)), abs(growth(a)))
	})
}

func signed(spell func(int64) string, n int64) string {
	if n > 0 {
		return "+" + spell(n)
	}
	return spell(n)
}

// rate spells a change as a percentage, where that says something.
func rate(before, after int64) string {
	if before == 0 || after == 0 || before == after {
		return ""
	}
	share := text.Share(abs(after-before), before)
	switch {
	case share[0] == '<':
		return ""
	case after > before:
		return "+" + strings.TrimPrefix(share, ">")
	}
	return "-" + strings.TrimPrefix(share, ">")
}

func list(names []string) string {
	if len(names) > 2 {
		return fmt.Sprintf("%s and %d more", names[0], len(names)-1)
	}
	return strings.Join(names, ", ")
}
