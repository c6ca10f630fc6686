package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/report/text"
)

const findingIndent = "     "

// findings shows big keys together, and hot keys too, at the rank of the first.
func (p *page) findings() {
	if len(p.Findings) == 0 {
		p.heading("Findings", "")
		p.WriteString("  " + p.Paint(text.Green, "None: nothing here needs fixing.") + "\n")
		return
	}
	var entries [][]Finding
	for _, f := range p.Findings {
		i := slices.IndexFunc(entries, func(entry []Finding) bool { return sameEntry(entry[0], f) })
		if i < 0 || p.full {
			i, entries = len(entries), append(entries, nil)
		}
		entries[i] = append(entries[i], f)
	}
	p.heading("Findings", "by what is at stake")
	for i, entry := range entries {
		number := fmt.Sprintf("%3d. ", i+1)
		switch {
		case i >= shownFindings && !p.full:
			p.title(number, entry[0], len(entry))
		case entry[0].Kind == BigKey && len(entry) > 1:
			p.bigKeys(number, entry)
		default:
			p.finding(number, entry)
		}
	}
}

func sameEntry(a, b Finding) bool {
	return a.Kind == BigKey && b.Kind == MoreBigKeys || a.Kind == b.Kind && (a.Kind == BigKey || a.Title == b.Title)
}

func subject(f Finding) string {
	if f.Key != nil {
		return shownName(*f.Key)
	}
	return f.Pattern
}

// title writes one line: the problem, where it is, and the saving.
func (p *page) title(number string, f Finding, alike int) {
	title, where, after := f.Title, subject(f), ""
	if f.Saving > 0 {
		after = "  est. saving " + text.Size(f.Saving)
	}
	if alike > 1 {
		after += fmt.Sprintf("  +%d alike", alike-1)
	}
	if where != "" {
		where = "  " + text.Truncate(where, max(12, p.Columns()-text.Width(number+title+after)-2))
	}
	p.WriteString(number + p.Paint(text.Yellow, title) + p.Paint(text.Bold, where) + p.Paint(text.Green, after) + "\n")
}

func (p *page) finding(number string, entry []Finding) {
	f := entry[0]
	p.title(number, f, 1)
	p.paragraph(findingIndent, "", "", f.Evidence)
	p.paragraph(findingIndent+"Fix: ", text.Cyan, "", f.Fix)
	if f.Filter != "" && (f.Key == nil || p.full) {
		// It stays on one line, to be copied.
		p.WriteString(p.Paint(text.Cyan, findingIndent+"Keys: ") + f.Filter + "\n")
	}
	var others []string
	for i, other := range entry[1:] {
		if i == shownAlike {
			others = append(others, fmt.Sprintf("and %d more", len(entry)-1-i))
			break
		}
		others = append(others, cmp.Or(text.Truncate(subject(other), 40), text.Plural(other.Keys, "other key")))
	}
	if len(others) > 0 {
		p.paragraph(findingIndent+"Also: ", text.Cyan, "", strings.Join(others, ", "))
	}
}

func (p *page) bigKeys(number string, entry []Finding) {
	var all Count
	var rows [][]string
	var blocking bool
	for _, f := range entry {
		if all.add(f.Count); f.Key == nil || f.Database == nil || len(rows) == shownBigKeys {
			continue
		}
		mark := ""
		if strings.Contains(f.Evidence, blockingExpiry) {
			mark, blocking = "TTL!", true
		}
		rows = append(rows, []string{" ", text.Size(f.Size), shortType(strings.TrimPrefix(f.Title, "Big ")), text.Plural(f.Buckets, "bucket"), mark, p.dbPrefix(*f.Database) + subject(f)})
	}
	p.title(number, Finding{Title: fmt.Sprintf("%s take %s, %s of all", text.Plural(all.Keys, "big key"), text.Size(all.Size), text.Share(all.Size, p.Size))}, 1)
	if more := all.Keys - int64(len(rows)); more > 0 {
		rows = append(rows, []string{" ", "", "", "", "", "(and " + text.Count(more) + " more)"})
	}
	p.WriteString(p.Table([]text.Column{{}, {Right: true}, {}, {Right: true}, {Style: text.Red}, {Shrink: true, Style: text.Bold}}, rows))
	fix := "Split each into that many buckets, or trim it. Remove with UNLINK."
	if blocking {
		fix += " TTL! marks those that the server will free in one blocking step unless lazyfree-lazy-expire is yes."
	}
	if last := entry[len(entry)-1]; last.Kind == MoreBigKeys {
		fix += " " + last.Fix
	}
	p.paragraph(findingIndent+"Fix: ", text.Cyan, "", fix)
}

func (p *page) dbPrefix(n int64) string {
	if db := p.database(n); db != "" {
		return "db" + db + " "
	}
	return ""
}
