package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rdblens/rdblens/cmd/rdblens/internal/inspect"
	"github.com/rdblens/rdblens/report"
)

type inspectOptions struct {
	inspect.Options
	output outputFlags
	dumps  dumpFlags
}

func newInspectCommand() *cobra.Command {
	o := inspectOptions{Options: inspect.Options{Top: 10}}
	cmd := &cobra.Command{
		Use:   "inspect DUMP KEY",
		Short: "Why is this key big?",
		Long: `Show one key's size, its largest elements, the spread of their sizes, its field
TTLs, and a stream's groups, consumers and backlog. Values stay hidden unless
you ask for them.

KEY is spelled as rdblens prints it, so \xHH is that byte.`,
		Example: `  rdblens inspect dump.rdb orders
  rdblens inspect dump.rdb 'id:\x00\xff' --top 20 --values
  rdblens inspect dump.rdb --format json -- -name-with-a-dash`,
		Args: arguments(2, 2),
		RunE: o.run,
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() != "" {
			return usagef("%w; put -- before a key that begins with a dash", err)
		}
		return flagError(cmd, err)
	})
	flags := cmd.Flags()
	o.output.add(flags, "text", "json")
	addDatabase(flags, &o.Databases)
	flags.Var(one("N", &o.Top, parsePositive), "top", "how many elements to list (default 10)")
	flags.BoolVar(&o.Values, "values", false, "show the start of each listed value")
	o.dumps.add(flags)
	return cmd
}

func (o *inspectOptions) run(cmd *cobra.Command, args []string) error {
	if o.Top > inspect.MaxTop {
		return usagef("--top is at most %d", inspect.MaxTop)
	}
	inputs := args[:1]
	file, err := o.output.create(inputs)
	if err != nil {
		return err
	}
	defer file.Abort()
	o.Key = report.ParseKey(args[1])
	inspection := inspect.New(o.Options)
	if err := o.dumps.each(cmd.Context(), inputs, inspection.Add); err != nil {
		return err
	}
	if err := inspection.Missing(); err != nil {
		return fmt.Errorf("%s: %w", inputs[0], err)
	}
	if o.output.format == "json" {
		err = inspection.WriteJSON(file)
	} else {
		err = inspection.WriteText(file, terminalOf(file))
	}
	if err != nil {
		return err
	}
	return file.Commit()
}
