package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionCmd) Help() string {
	return "Examples:\n\n  eval \"$(omk-ci completion bash)\"\n  omk-ci completion fish | source"
}

func (c *completionCmd) Run() error {
	root := kong.Must(&cli{}, kong.Vars{"version": ""}).Model.Node
	if c.Shell == "fish" {
		fmt.Printf("complete -c omk-ci -f -n __fish_use_subcommand -a '%s'\n", wordsOf(root))
		for _, command := range root.Children {
			fmt.Printf("complete -c omk-ci -n '__fish_seen_subcommand_from %s' -a '%s'\n", command.Name, wordsOf(command))
		}
		return nil
	}
	if c.Shell == "zsh" {
		fmt.Println("autoload -U +X compinit bashcompinit && compinit && bashcompinit")
	}
	fmt.Print("_omk_ci() {\n  local words\n  case \"$COMP_CWORD ${COMP_WORDS[1]}\" in\n")
	fmt.Printf("    '1 '*) words='%s' ;;\n", wordsOf(root))
	for _, command := range root.Children {
		fmt.Printf("    *' %s') words='%s' ;;\n", command.Name, wordsOf(command))
	}
	fmt.Print("  esac\n  COMPREPLY=($(compgen -W \"$words\" -- \"${COMP_WORDS[COMP_CWORD]}\"))\n}\ncomplete -o default -F _omk_ci omk-ci\n")
	return nil
}

// wordsOf lists what may follow a command: its subcommands, and its flags or, below the top, theirs.
func wordsOf(command *kong.Node) string {
	var words []string
	flags := command.Flags
	for _, child := range command.Children {
		words = append(words, child.Name)
		if command.Parent != nil {
			flags = slices.Concat(flags, child.Flags)
		}
	}
	for _, flag := range flags {
		words = append(words, "--"+flag.Name)
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}
