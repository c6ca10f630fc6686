package summary

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/rdblens/rdblens/report/text"
)

// How much of a summary fits one or two screens.
const (
	shownDumps    = 8
	shownPatterns = 12
	shownKeys     = 5
	shownBigKeys  = 20
	shownFindings = 10
	shownAlike    = 4
)

// WriteText writes the summary for a person to read: on one or two screens, or
// else in full, with every pattern's filter and every finding.
func (s *Summary) WriteText(w io.Writer, t text.Terminal, full bool) error {
	p := &page{Summary: s, Terminal: t, full: full}
	p.overview()
	if s.Keys > 0 {
		p.patterns()
		p.types()
		p.spreads()
		p.keys()
		p.hottest()
		p.findings()
	}
	notes := s.Notes
	if !full && s.Keys > 0 {
		notes = append(slices.Clip(notes), "For every pattern's filter and every finding, add --all or -o report.html.")
	}
	if len(notes) > 0 {
		p.WriteByte('\n')
	}
	for _, note := range notes {
		p.paragraph("", "", text.Faint, note)
	}
	_, err := io.WriteString(w, p.String())
	return err
}

type page struct {
	*Summary
	text.Terminal
	strings.Builder
	full bool
}

func (p *page) heading(title, aside string) {
	if aside != "" {
		aside = "  " + p.Paint(text.Faint, aside)
	}
	p.WriteString("\n" + p.Paint(text.Bold, title) + aside + "\n")
}

// paragraph wraps words after a lead, which the later lines are indented past.
func (p *page) paragraph(lead string, leadStyle, style text.Style, words string) {
	indent := strings.Repeat(" ", text.Width(lead))
	for i, line := range text.Wrap(words, p.Columns()-len(indent)) {
		if i == 0 {
			p.WriteString(p.Paint(leadStyle, lead))
		} else {
			p.WriteString(indent)
		}
		p.WriteString(p.Paint(style, line) + "\n")
	}
}

func (d Dump) origin() string {
	origin := "RDB version " + strconv.Itoa(d.RDBVersion)
	if d.Server != "" && d.ServerVersion != "" {
		origin = strings.ToUpper(d.Server[:1]) + d.Server[1:] + " " + d.ServerVersion
	}
	if d.Cluster {
		origin += " cluster"
	}
	return origin
}

func (p *page) overview() {
	if len(p.Dumps) == 0 {
		return
	}
	first, usedMemory := p.Dumps[0], int64(0)
	title, about := first.Source, first.origin()
	if len(p.Dumps) > 1 {
		title = text.Plural(int64(len(p.Dumps)), "dump")
	}
	if !first.Time.IsZero() {
		about += " · " + spellTime(first.Time)
	}
	p.WriteString(p.Paint(text.Bold, text.Truncate(title, max(20, p.Columns()-text.Width(about)-3))) + " · " + about + "\n")
	for _, d := range p.Dumps {
		usedMemory += d.UsedMemory
	}
	line := p.Paint(text.Bold, text.Plural(p.Keys, "key")+" take "+text.Size(p.Size)) + " · real heap " + text.Size(p.Heap)
	if p.Keys == 1 {
		line = strings.Replace(line, " take ", " takes ", 1)
	}
	if usedMemory > 0 {
		line += " · used_memory " + text.Size(usedMemory)
	}
	p.WriteString(line + "\n")
	if p.Selection != "" {
		p.paragraph("Only keys that pass ", "", "", p.Selection)
	}

	if len(p.Dumps) > 1 {
		var rows [][]string
		for _, d := range largest(p.Dumps, func(d Dump) Count { return d.Count }) {
			rows = append(rows, append(p.measures(d.Count), d.Source, d.origin()))
		}
		p.heading("Shards", some(len(rows), len(p.Dumps)))
		p.WriteString(p.table(rows, text.Column{Title: "dump", Shrink: true}, text.Column{Title: "server"}))
	}
	if len(p.Databases) > 1 {
		var rows [][]string
		for _, db := range largest(p.Databases, func(db Database) Count { return db.Count }) {
			rows = append(rows, append(p.measures(db.Count), text.Share(db.NoTTL.Keys, db.Keys), strconv.FormatInt(db.Database, 10)))
		}
		aside := some(len(rows), len(p.Databases))
		if p.OtherDatabases.Keys > 0 {
			aside = strings.Replace(aside, " of ", " of over ", 1)
		}
		p.heading("Databases", aside)
		p.WriteString(p.table(rows, text.Column{Title: "no TTL", Right: true}, text.Column{Title: "database"}))
	}
}

func largest[T any](all []T, count func(T) Count) []T {
	sorted := slices.SortedStableFunc(slices.Values(all), func(a, b T) int { return cmp.Compare(count(b).Size, count(a).Size) })
	return sorted[:min(len(sorted), shownDumps)]
}

func some(shown, all int) string {
	if shown == all {
		return ""
	}
	return fmt.Sprintf("the largest %d of %s", shown, text.Count(int64(all)))
}

// measures are the cells that start each row of a table.
func (p *page) measures(c Count) []string {
	return []string{text.Size(c.Size), text.Share(c.Size, p.Size), text.Bar(c.Size, p.Size, 8), text.Count(c.Keys)}
}

func (p *page) table(rows [][]string, more ...text.Column) string {
	// Wide titles line the tables up with each other.
	return p.Table(append([]text.Column{
		{Title: "    size", Right: true}, {Title: "share", Right: true}, {Title: strings.Repeat(" ", 8), Style: text.Cyan},
		{Title: fmt.Sprintf("%*s", max(len(text.Count(p.Keys)), 4), "keys"), Right: true},
	}, more...), rows)
}

func (p *page) patterns() {
	var rows [][]string
	var rest Pattern
	var hidden int64
	for i, pattern := range p.Patterns {
		if !p.full && i >= shownPatterns && len(p.Patterns) > shownPatterns+1 {
			rest.add(pattern.Count)
			rest.NoTTL.add(pattern.NoTTL)
			rest.Other, hidden = pattern.Other, hidden+1
			continue
		}
		kind := "mixed"
		if len(pattern.Types) == 1 {
			kind = shortType(pattern.Types[0])
		}
		rows = append(rows, append(p.measures(pattern.Count), text.Share(pattern.NoTTL.Keys, pattern.Keys), kind, shownName(pattern.Pattern)))
	}
	if hidden > 0 {
		name := "(" + text.Plural(hidden, "more pattern") + ")"
		if rest.Other {
			name = "(all other patterns)"
		}
		rows = append(rows, append(p.measures(rest.Count), text.Share(rest.NoTTL.Keys, rest.Keys), "", name))
	}
	p.heading("Patterns", "")
	table := p.table(rows, text.Column{Title: "no TTL", Right: true}, text.Column{Title: "type"}, text.Column{Title: "pattern", Shrink: true})
	for i, line := range slices.Collect(strings.Lines(table)) {
		if p.WriteString(line); p.full && i > 0 {
			p.patternDetails(p.Patterns[i-1])
		}
	}
}

func (p *page) patternDetails(pattern Pattern) {
	if pattern.Keys > 1 {
		lead := "            largest: " + text.Size(pattern.Largest.Size) + "  "
		p.WriteString(p.Paint(text.Faint, lead+text.Truncate(shownName(pattern.Largest.Key), p.Columns()-len(lead))) + "\n")
	}
	p.WriteString(p.Paint(text.Faint, "            filter: "+cmp.Or(pattern.Filter, "none is exact")) + "\n")
}

func shortType(name string) string {
	return strings.NewReplacer("sorted ", "z", "sorted", "z").Replace(name)
}

func shownName(name string) string { return cmp.Or(name, `""`) }

func (p *page) types() {
	var rows [][]string
	for _, t := range p.Types {
		var encodings []string
		for _, e := range t.Encodings {
			if len(encodings) >= 2 && e.Size < t.Size/50 {
				break
			}
			if encodings = append(encodings, e.Encoding); len(t.Encodings) > 1 {
				encodings[len(encodings)-1] += " " + text.Share(e.Size, t.Size)
			}
		}
		rows = append(rows, append(p.measures(t.Count), shortType(t.Type), strings.Join(encodings, ", ")))
	}
	p.heading("Types", "")
	p.WriteString(p.table(rows, text.Column{Title: "type"}, text.Column{Title: "encodings", Shrink: true}))
}

// keys lists the biggest keys, and the longest of each type.
func (p *page) keys() {
	keys := slices.Clone(p.Biggest.Keys[:min(len(p.Biggest.Keys), shownKeys)])
	for _, t := range p.Types {
		keys = append(keys, t.Longest.Keys[:min(len(t.Longest.Keys), 1)]...)
	}
	slices.SortStableFunc(keys, func(a, b Key) int { return cmp.Compare(b.Size, a.Size) })
	var rows [][]string
	for i, k := range keys {
		if slices.ContainsFunc(keys[:i], func(o Key) bool { return o.Key == k.Key && o.Database == k.Database && o.Dump == k.Dump }) {
			continue
		}
		rows = append(rows, []string{text.Size(k.Size), shortType(k.Type), contents(k.Type, k.Elements), p.ttl(k), p.database(k.Database), shownName(k.Key)})
	}
	p.heading("Biggest keys", "and the longest of each type")
	p.WriteString(p.Table([]text.Column{
		{Title: "    size", Right: true}, {Title: "type"}, {Title: "holds", Right: true}, {Title: "TTL"}, p.databaseColumn(), {Title: "key", Shrink: true},
	}, rows))
}

func (p *page) hottest() {
	var rows [][]string
	for _, k := range p.Hottest.Keys[:min(len(p.Hottest.Keys), shownKeys)] {
		if k.LFU != nil {
			rows = append(rows, []string{text.Size(k.Size), shortType(k.Type), text.Count(*k.LFU), p.database(k.Database), shownName(k.Key)})
		}
	}
	if len(rows) > 0 {
		p.heading("Hottest keys", "")
		p.WriteString(p.Table([]text.Column{
			{Title: "    size", Right: true}, {Title: "type"}, {Title: "LFU counter", Right: true}, p.databaseColumn(), {Title: "key", Shrink: true},
		}, rows))
	}
}

func (p *page) ttl(k Key) string {
	switch taken := p.Dumps[k.Dump].Time; {
	case k.ExpiryMs == nil:
		return "none"
	case taken.IsZero():
		return "some"
	case *k.ExpiryMs < taken.UnixMilli():
		return "expired"
	default:
		return text.Age((*k.ExpiryMs - taken.UnixMilli()) / 1000)
	}
}

// database and databaseColumn are empty where all keys are in database 0.
func (p *page) database(n int64) string {
	if len(p.Databases) == 1 && p.Databases[0].Database == 0 {
		return ""
	}
	return strconv.FormatInt(n, 10)
}

func (p *page) databaseColumn() text.Column {
	if p.database(0) == "" {
		return text.Column{}
	}
	return text.Column{Title: "db", Right: true}
}
