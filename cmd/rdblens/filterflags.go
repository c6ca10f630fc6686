package main

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

// filterFlags choose keys.
type filterFlags struct {
	report.Filter
	limits report.Big // also what summary calls big
	big    bool
}

func (f *filterFlags) add(flags *pflag.FlagSet) {
	f.limits = report.DefaultBig()
	addDatabaseAndType(flags, &f.Filter)
	flags.Var(repeated("GLOB", &f.Match, parseGlob), "match", "only keys that match, as in SCAN; repeatable")
	flags.Var(repeated("GLOB", &f.Exclude, parseGlob), "exclude", "no keys that match; repeatable")
	flags.Var(repeated("RE", &f.Regex, report.NewRegex), "regex", "only keys in which this is found; repeatable")
	flags.Var(one("SIZE", &f.MinSize, parseSize), "min-size", "only keys of at least this size, such as 10KB")
	flags.Var(one("N", &f.MinElements, parseCount), "min-elements", "only keys with at least this many elements")
	flags.BoolVar(&f.big, "big", false, "only big keys, by the next three limits")
	flags.Var(one("SIZE", &f.limits.String, parseSize), "big-string", "a longer string is big (default 10KB)")
	flags.Var(one("N", &f.limits.Elements, parseCount), "big-elements", "a collection with more is big (default 5000)")
	flags.Var(one("SIZE", &f.limits.Size, parseSize), "big-size", "any larger key is big (default 10MB)")
	flags.Var(one("STATE", &f.Expiry, parseExpiry), "expiry", "none, any, or expired when the dump was saved")
	flags.Var(one("TIME", &f.MinIdle, parseDuration), "min-idle", "only keys unused for this long, such as 30d")
}

func addDatabaseAndType(flags *pflag.FlagSet, f *report.Filter) {
	flags.VarP(listed("N", &f.Databases, parseDatabase), "db", "n", "only this database; repeatable")
	flags.VarP(listed("TYPE", &f.Types, parseType), "type", "t", "only this type, such as hash or zset; repeatable")
}

func (f *filterFlags) filter() *report.Filter {
	if f.big {
		f.Big = &f.limits
	}
	return &f.Filter
}

// selecting is filter for a command in which a limit has no use but to select, and so implies --big.
func (f *filterFlags) selecting(flags *pflag.FlagSet) *report.Filter {
	f.big = f.big || flags.Changed("big-string") || flags.Changed("big-elements") || flags.Changed("big-size")
	return f.filter()
}

func parseDatabase(text string) (int64, error) {
	return parseCount(strings.TrimPrefix(plainWord(text), "db"))
}

func parseType(text string) (parser.Type, error) {
	if word := plainWord(text); word == "zset" || word == "sorted set" || word == "sorted-set" || word == "sorted_set" {
		return parser.SortedSet, nil
	}
	var names []string
	for t := range parser.NumTypes {
		names = append(names, t.String())
	}
	i, err := choose(text, names...)
	return parser.Type(i), err
}

func parseGlob(text string) (report.Glob, error) { return report.NewGlob(text), nil }

func parseExpiry(text string) (report.ExpiryState, error) {
	i, err := choose(text, "none", "any", "expired")
	return []report.ExpiryState{report.NoExpiry, report.AnyExpiry, report.Expired}[i], err
}
