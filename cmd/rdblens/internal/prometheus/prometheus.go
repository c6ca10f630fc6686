// Package prometheus writes summaries in Prometheus's text format, for
// node_exporter's textfile collector. An instance has a bounded number of
// series whatever its data, and no sample carries a timestamp, which that
// collector refuses.
package prometheus

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"github.com/rdblens/rdblens/cmd/rdblens/internal/budget"
	"github.com/rdblens/rdblens/report/summary"
)

// Instance is one data set to report on.
type Instance struct {
	// Name becomes the label redis_instance, since Prometheus keeps "instance"
	// for the scraped host. It must be unique, and is left out if empty.
	Name    string
	Summary *summary.Summary
	// Budgets lists the kinds of budget that were checked, with these Breaches.
	Budgets  []budget.Kind
	Breaches []budget.Breach
}

// Write writes the metrics of the instances.
func Write(w io.Writer, instances ...Instance) error {
	var all gauges
	for _, instance := range instances {
		all.instance = label("redis_instance", instance.Name)
		all.addInstance(instance)
	}
	out := bufio.NewWriter(w)
	for _, g := range all.list {
		fmt.Fprintf(out, "# HELP %s %s\n# TYPE %[1]s gauge\n%[3]s", g.name, g.help, &g.samples)
	}
	return out.Flush()
}

// gauges gathers samples by metric, as the format wants each in one piece.
type gauges struct {
	list     []*gauge
	byName   map[string]*gauge
	instance string
}

type gauge struct {
	name, help string
	samples    strings.Builder
}

func (all *gauges) add(name, help, label string, value int64) {
	g := all.byName[name]
	if g == nil {
		if all.byName == nil {
			all.byName = make(map[string]*gauge)
		}
		g = &gauge{name: "rdblens_" + name, help: help}
		all.byName[name], all.list = g, append(all.list, g)
	}
	labels := cmp.Or(all.instance, label)
	if all.instance != "" && label != "" {
		labels += "," + label
	}
	if labels != "" {
		labels = "{" + labels + "}"
	}
	fmt.Fprintf(&g.samples, "%s%s %d\n", g.name, labels, value)
}

// addCount adds the pair of gauges for a set of keys.
func (all *gauges) addCount(prefix, which, label string, c summary.Count) {
	all.add(prefix+"keys", "Number of keys"+which+".", label, c.Keys)
	all.add(prefix+"size_bytes", "MEMORY USAGE of the keys"+which+".", label, c.Size)
}

const maxLabelBytes = 200

// label spells a label, or nothing for an empty value, which Prometheus takes
// for no label. A value that must be cut or mended stays distinct by a hash.
func label(name, value string) string {
	if value == "" {
		return ""
	}
	if fit := strings.ToValidUTF8(value[:min(len(value), maxLabelBytes)], ""); fit != value {
		sum := sha256.Sum256([]byte(value))
		value = fmt.Sprintf("%s…%x", fit, sum[:8])
	}
	return name + `="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(value) + `"`
}
