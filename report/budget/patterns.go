package budget

import (
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report/diff"
	"github.com/rdblens/rdblens/report/summary"
	"github.com/rdblens/rdblens/report/text"
)

// PatternSize limits the size of the named pattern or group. With no name, it
// limits each one that has no limit of its own.
type PatternSize struct {
	Pattern string
	Size    int64
}

// Growth lets each pattern grow by a percentage of its earlier size, plus a
// number of bytes.
type Growth struct {
	Percent float64
	Bytes   int64
}

func (j *judge) patternSize(limit PatternSize, all []PatternSize) {
	if limit.Pattern != "" {
		j.namedPatternSize(limit)
		return
	}
	for _, p := range j.Patterns {
		switch {
		case p.Size <= limit.Size:
		case p.Other:
			j.breach(PatternBytes, "the keys of no listed pattern take %s", over(p.Size, limit.Size))
		case !slices.ContainsFunc(all, func(own PatternSize) bool { return own.Pattern != "" && own.Pattern == p.Pattern }):
			j.breach(PatternBytes, "pattern %s takes %s", quote(p.Pattern), over(p.Size, limit.Size))
		}
	}
}

func (j *judge) namedPatternSize(limit PatternSize) {
	if i := slices.IndexFunc(j.Patterns, func(p summary.Pattern) bool { return p.Pattern == limit.Pattern }); i >= 0 {
		if size := j.Patterns[i].Size; size > limit.Size {
			j.breach(PatternBytes, "pattern %s takes %s", quote(limit.Pattern), over(size, limit.Size))
		}
		return
	}
	// Its keys may have been folded into wider patterns or split into narrower.
	var size int64
	var holders []string
	for _, p := range j.Patterns {
		if p.Other || p.Group || overlap(limit.Pattern, p.Pattern) {
			size += p.Size
			holders = append(holders, p.Pattern)
		}
	}
	if size > limit.Size {
		j.breach(PatternBytes, "pattern %s is counted under %s, and may take up to %s", quote(limit.Pattern), some(holders), over(size, limit.Size))
	}
}

func (j *judge) patternGrowth(limit Growth, earlier *summary.Summary) {
	changes := make(map[string]diff.Pattern)
	for _, change := range diff.Compare(earlier, j.Summary).Patterns {
		changes[change.Pattern] = change
		for _, name := range change.NewPatterns {
			changes[name] = change
		}
	}
	for _, p := range j.Patterns {
		// Of patterns that can only be compared together, any may have done all the growing.
		change := changes[p.Pattern]
		growth := min(change.Growth, p.Size)
		allowed := float64(p.Size-growth)*limit.Percent/100 + float64(limit.Bytes)
		if float64(growth) <= allowed {
			continue
		}
		subject, verb := "pattern "+quote(p.Pattern), "grew"
		if p.Other {
			subject = "the keys of no listed pattern"
		}
		if len(change.NewPatterns) > 1 {
			subject, verb = subject+", folded differently before,", "may have grown"
		}
		j.breach(PatternGrowth, "%s %s from %s to %s, by %s", subject, verb, text.Size(p.Size-growth), text.Size(p.Size), over(growth, int64(allowed)))
	}
}

// some names the first of one or more patterns.
func some(names []string) string {
	switch len(names) {
	case 1:
		return quote(names[0])
	case 2:
		return quote(names[0]) + " and " + quote(names[1])
	}
	return fmt.Sprintf("%s, %s and %d more", quote(names[0]), quote(names[1]), len(names)-2)
}
