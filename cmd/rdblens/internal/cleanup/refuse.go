package cleanup

import (
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
)

// A Refusal says why no safe script does what was asked.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func (o *Options) byName() bool {
	f := &o.Filter
	return len(f.Match)+len(f.Exclude)+len(f.Regex) > 0
}

func (o *Options) byState() bool {
	return len(o.Filter.Types) > 0 || o.Filter.Expiry != report.AllKeys || o.perishable() != ""
}

// perishable names a condition that emptying a key would itself undo, if there is one.
func (o *Options) perishable() string {
	switch f := &o.Filter; {
	case o.Top > 0:
		return "--top"
	case f.Big != nil:
		return "--big"
	case f.MinSize > 0:
		return "--min-size"
	case f.MinElements > 0:
		return "--min-elements"
	case f.MinIdle > 0:
		return "--min-idle"
	}
	return ""
}

// check returns a Refusal if no dump could give a safe script.
func (o *Options) check() error {
	f := &o.Filter
	isEmpty := func(g report.Glob) bool { return g.String() == "" }
	switch {
	case !o.byName() && !o.byState():
		return Refusal("no filter says which keys to delete; give one such as --match 'tmp:*' or --big (-n alone is none)")
	case f.Expiry == report.Expired:
		return Refusal("expired keys are gone from the server, so --expiry expired could only hit new keys of the same names")
	case slices.ContainsFunc(f.Match, isEmpty) || slices.ContainsFunc(f.Exclude, isEmpty):
		return Refusal("a pattern is empty, as from an unset variable; for the key whose name is empty, give --regex '^$'")
	case slices.ContainsFunc(f.Regex, matchesAnything):
		return Refusal("--regex matches any name, as it does when it or a part of it is empty; narrow it, as in --regex '^tmp:'")
	case o.Top > 0 && o.By != report.SizeInBytes && o.By != report.NumElements && o.By != report.IdleSeconds:
		return Refusal(fmt.Sprintf("the script cannot check a key's %s on the server; rank by size_in_bytes, num_elements or idle_seconds", o.By.Name()))
	case o.Gradual && o.perishable() != "":
		return Refusal(fmt.Sprintf("--gradual cannot be combined with %s, as its first step would change what the rest must check; "+
			"drop --gradual (UNLINK frees in the background), or choose the keys by name", o.perishable()))
	}
	return nil
}

// matchesAnything tries the empty name, every name of one byte, and a long one.
func matchesAnything(re *report.Regex) bool {
	matches := re.Matcher()
	var all []byte
	for b := range 256 {
		if all = append(all, byte(b)); !matches(all[b:]) {
			return false
		}
	}
	return matches(nil) && matches(all)
}

// checkDump refuses what the dump cannot tell, or its server cannot check.
func (o *Options) checkDump(h parser.Header) error {
	switch s := serverOf(h); {
	case h.Empty:
		return nil
	case !s.eval && o.byState():
		return Refusal("the dump is from before Redis 2.6, which has no EVAL to check a key with; choose the keys by name alone")
	case !s.memoryUsage && (o.Filter.MinSize > 0 || o.Top > 0 && o.By == report.SizeInBytes):
		return Refusal("the dump is from before Redis 4, which cannot check a key's size; choose by number of elements, or by name")
	}
	return o.Filter.Check(h)
}

// checkKey refuses a key that is big for a reason that its server cannot check.
func (c *commands) checkKey(e *parser.Entry) error {
	if big := c.options.Filter.Big; big != nil && !c.server.memoryUsage && e.Elements <= longest(big, e.Type) {
		return Refusal("a key is big by its size alone, which Redis before 4 cannot check; raise --big-size, or choose it by name")
	}
	return nil
}

// checkExclusions refuses a pattern that spared nothing. A slip in --match only
// deletes less, but one in --exclude deletes just what it was meant to keep.
func (s *Script) checkExclusions() error {
	for _, glob := range s.options.Filter.Exclude {
		if s.totals.Keys > 0 && !s.spared[glob.String()] {
			return Refusal(fmt.Sprintf("--exclude %q matches no key in the dump, so it spares none; "+
				"correct it (a glob of the whole name, one to a flag), or leave it out", glob))
		}
	}
	return nil
}
