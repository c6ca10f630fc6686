package main

import (
	"github.com/spf13/cobra"

	"github.com/rdblens/rdblens/cmd/rdblens/internal/output"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/summary"
)

type summaryOptions struct {
	output outputFlags
	filter filterFlags
	dumps  dumpFlags
	groups []report.Glob
}

func newSummaryCommand() *cobra.Command {
	var o summaryOptions
	cmd := &cobra.Command{
		Use:   "summary DUMP...",
		Short: "Where is the memory, and what should I do about it?",
		Long: `Show where the memory is, by key pattern, type, size and TTL, and what to fix
first. The word summary may be left out.

Several dumps are read as the shards of one data set. A dump may be compressed
or in an archive. - is standard input.`,
		Example: `  rdblens dump.rdb
  rdblens summary shard-*.rdb.gz -o summary.json
  rdblens summary dump.rdb --group 'cache:*' --big-elements 1000`,
		Args: arguments(1, -1),
		RunE: o.run,
	}
	flags := cmd.Flags()
	o.output.add(flags, "text", "json")
	flags.Var(repeated("GLOB", &o.groups, parseGlob), "group", "count matching keys as one pattern; repeatable")
	o.filter.add(flags)
	o.dumps.add(flags)
	return cmd
}

func (o *summaryOptions) run(cmd *cobra.Command, inputs []string) error {
	file, err := o.output.create(inputs)
	if err != nil {
		return err
	}
	defer file.Abort()
	w := summary.NewWriter()
	w.Big, w.Groups, w.Filter = o.filter.limits, o.groups, o.filter.filter()
	err = o.dumps.each(cmd.Context(), inputs, func(d report.Dump, _ bool) error { return report.Copy(d, w.Filter, w) })
	if err != nil {
		return err
	}
	if err := o.write(file, w.Summary()); err != nil {
		return err
	}
	return file.Commit()
}

func (o *summaryOptions) write(file *output.File, s *summary.Summary) error {
	switch o.output.format {
	case "json":
		return s.WriteJSON(file)
	default:
		return s.WriteText(file, terminalOf(file))
	}
}
