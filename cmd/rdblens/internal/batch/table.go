package batch

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report/text"
)

// mostSkipped keeps a year of dated folders out of each night's mail.
const mostSkipped = 50

// Table says what became of each dump, and how old each instance's newest snapshot is.
func (r *Run) Table(instances []Instance, terminal text.Terminal, now time.Time) string {
	var b strings.Builder
	section := func(title string, rows [][]string, columns ...text.Column) {
		if len(rows) > 0 {
			fmt.Fprintf(&b, "%s\n%s\n", terminal.Paint(text.Bold, title), terminal.Table(columns, rows))
		}
	}
	keys, size := text.Column{Title: "Keys", Right: true}, text.Column{Title: "Size", Right: true}
	section("Dumps", r.dumpRows(), text.Column{Title: "Status"}, keys, size, text.Column{Title: "Source"})
	var rows [][]string
	for _, instance := range instances {
		s := instance.Snapshots[0]
		age := text.Age(max(0, int64(now.Sub(s.Taken).Seconds())))
		rows = append(rows, []string{s.Taken.Format(time.RFC3339), age, text.Count(s.Keys), text.Size(s.Size), instance.Name})
	}
	section("Newest snapshots", rows, text.Column{Title: "Taken"}, text.Column{Title: "Age", Right: true}, keys, size, text.Column{Title: "Instance"})

	fmt.Fprintf(&b, "%s done, %s skipped, %s failed", text.Count(r.Count(Done)), text.Count(r.Count(Skipped)), text.Count(r.Count(Failed)))
	if n := r.Count(Duplicate); n > 0 {
		b.WriteString(", " + text.Plural(n, "duplicate"))
	}
	if r.Others > 0 {
		b.WriteString("; " + text.Plural(int64(r.Others), "other file") + " passed over")
	}
	return b.String() + "\n"
}

func (r *Run) dumpRows() (rows [][]string) {
	results := r.Results
	if r.Count(Skipped) > mostSkipped {
		results = slices.DeleteFunc(slices.Clone(results), func(result Result) bool { return result.Status == Skipped })
	}
	for _, result := range results {
		s := result.Snapshot
		row := []string{string(result.Status), text.Count(s.Keys), text.Size(s.Size), result.Source}
		if result.Status == Failed {
			row[1], row[2] = "", ""
		} else if s.Source != result.Source {
			row[3] += " (same as " + s.Source + ")"
		}
		rows = append(rows, row)
	}
	return rows
}
