package main

import (
	"errors"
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
	flags.Var(offering(one("STATE", &f.Expiry, parseExpiry), expiryStates), "expiry", "none, any, or expired when the dump was saved")
	flags.Var(one("TIME", &f.MinIdle, parseDuration), "min-idle", "only keys unused for this long, such as 30d")
}

func addDatabaseAndType(flags *pflag.FlagSet, f *report.Filter) {
	addDatabase(flags, &f.Databases)
	flags.VarP(offering(listed("TYPE", &f.Types, parseType), typeNames()), "type", "t", "only this type, such as hash or zset; repeatable")
}

func addDatabase(flags *pflag.FlagSet, to *[]int64) {
	flags.VarP(listed("N", to, parseDatabase), "db", "n", "only this database; repeatable")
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
	n, err := parseCount(strings.TrimPrefix(plainWord(text), "db"))
	if err != nil {
		return 0, errors.New("give a database's number, such as 0")
	}
	return n, nil
}

func typeNames() (names []string) {
	for t := range parser.NumTypes {
		names = append(names, t.String())
	}
	return names
}

func parseType(text string) (parser.Type, error) {
	if word := plainWord(text); word == "zset" || word == "sorted set" || word == "sorted-set" || word == "sorted_set" {
		return parser.SortedSet, nil
	}
	i, err := choose(text, typeNames()...)
	return parser.Type(i), err
}

func parseGlob(text string) (report.Glob, error) { return report.NewGlob(text), nil }

var expiryStates = []string{"none", "any", "expired"}

func parseExpiry(text string) (report.ExpiryState, error) {
	i, err := choose(text, expiryStates...)
	return []report.ExpiryState{report.NoExpiry, report.AnyExpiry, report.Expired}[i], err
}
