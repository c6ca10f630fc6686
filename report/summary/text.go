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
	shownFindings = 8
)

// WriteText writes the summary for a person to read.
func (s *Summary) WriteText(w io.Writer, t text.Terminal) error {
	p := &page{Summary: s, Terminal: t}
	p.overview()
	if s.Keys > 0 {
		p.patterns()
		p.types()
		p.spreads()
		p.keys()
		p.findings()
	}
	if len(s.Notes) > 0 {
		p.WriteByte('\n')
	}
	for _, note := range s.Notes {
		p.paragraph("", "", text.Faint, note)
	}
	_, err := io.WriteString(w, p.String())
	return err
}

type page struct {
	*Summary
	text.Terminal
	strings.Builder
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
		p.table(rows, text.Column{Title: "dump", Shrink: true}, text.Column{Title: "server"})
	}
	if len(p.Databases) > 1 {
		var rows [][]string
		for _, db := range largest(p.Databases, func(db Database) Count { return db.Count }) {
			rows = append(rows, append(p.measures(db.Count), text.Share(db.NoTTL.Keys, db.Keys), strconv.FormatInt(db.Database, 10)))
		}
		aside := some(len(rows), len(p.Databases))
		if p.OtherDatabases.Keys > 0 {
			aside += "; later ones hold " + text.Size(p.OtherDatabases.Size)
		}
		p.heading("Databases", aside)
		p.table(rows, text.Column{Title: "no TTL", Right: true}, text.Column{Title: "database"})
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

func (p *page) table(rows [][]string, more ...text.Column) {
	// Wide titles line the tables up with each other.
	p.WriteString(p.Table(append([]text.Column{
		{Title: "    size", Right: true}, {Title: "share", Right: true}, {Title: strings.Repeat(" ", 8), Style: text.Cyan},
		{Title: fmt.Sprintf("%*s", max(len(text.Count(p.Keys)), 4), "keys"), Right: true},
	}, more...), rows))
}

func (p *page) patterns() {
	var rows [][]string
	var rest Pattern
	var hidden int64
	for i, pattern := range p.Patterns {
		if i >= shownPatterns && len(p.Patterns) > shownPatterns+1 {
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
	p.table(rows, text.Column{Title: "no TTL", Right: true}, text.Column{Title: "type"}, text.Column{Title: "pattern", Shrink: true})
}

func shortType(name string) string { return strings.Replace(name, "sorted", "z", 1) }

func shownName(name string) string { return cmp.Or(name, `""`) }

func (p *page) types() {
	var rows [][]string
	for _, t := range p.Types {
		var encodings []string
		for _, e := range t.Encodings {
			if encodings = append(encodings, e.Encoding); len(t.Encodings) > 1 {
				encodings[len(encodings)-1] += " " + text.Share(e.Size, t.Size)
			}
		}
		rows = append(rows, append(p.measures(t.Count), shortType(t.Type), strings.Join(encodings, ", ")))
	}
	p.heading("Types", "")
	p.table(rows, text.Column{Title: "type"}, text.Column{Title: "encodings", Shrink: true})
}

// spreads shows the keys by size and by TTL, side by side, in fewer buckets than the summary has.
func (p *page) spreads() {
	var sizes, ttls [][]string
	line := func(label string, keys int64) []string {
		return []string{label, text.Count(keys), text.Bar(keys, p.Keys, 8)}
	}
	within := func(buckets []Bucket, from, to int64) (keys int64) {
		for _, b := range buckets {
			if b.From >= from && (b.From < to || to == 0) {
				keys += b.Keys
			}
		}
		return keys
	}
	spread := func(buckets []Bucket, spell func(int64) string, ends ...int64) (lines [][]string) {
		from := int64(0)
		for _, to := range append(ends, 0) {
			label := "< " + spell(to)
			if to == 0 {
				label = "≥ " + spell(from)
			}
			if keys := within(buckets, from, to); keys > 0 {
				lines = append(lines, line(label, keys))
			}
			from = to
		}
		return lines
	}
	sizes = spread(p.Sizes, func(n int64) string { return strings.NewReplacer(".00", "", ".0", "").Replace(text.Size(n)) }, 128, 1<<10, 16<<10, 1<<20, 16<<20)
	if p.Expired.Keys > 0 {
		ttls = append(ttls, line("expired", p.Expired.Keys))
	}
	ttls = append(ttls, spread(p.TTLs, text.Age, hour, day, 7*day, 30*day)...)
	if p.NoTTL.Keys > 0 {
		ttls = append(ttls, line("none", p.NoTTL.Keys))
	}
	rows := make([][]string, max(len(sizes), len(ttls)))
	for i := range rows {
		rows[i] = make([]string, 6)
		if i < len(sizes) {
			copy(rows[i], sizes[i])
		}
		if i < len(ttls) {
			copy(rows[i][3:], ttls[i])
		}
	}
	keys, bar := text.Column{Title: "keys", Right: true}, text.Column{Title: strings.Repeat(" ", 8), Style: text.Cyan}
	p.heading("Spread", "")
	p.WriteString(p.Table([]text.Column{{Title: "size"}, keys, bar, {Title: "TTL"}, keys, bar}, rows))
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
