package spec

import (
	"iter"
	"slices"

	"go.yaml.in/yaml/v4"
)

func resolve(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// items takes a single value for a list of one.
func items(node *yaml.Node) []*yaml.Node {
	if list := resolve(node); list.Kind == yaml.SequenceNode {
		return list.Content
	}
	return []*yaml.Node{node}
}

// entries yields a mapping's keys and values, then those that << merges in. The first use of a key counts.
func entries(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for queue := []*yaml.Node{node}; len(queue) > 0; queue = queue[1:] {
			mapping := resolve(queue[0])
			if mapping == nil || mapping.Kind != yaml.MappingNode {
				continue
			}
			for pair := range slices.Chunk(mapping.Content, 2) {
				if pair[0].Value == mergeKey {
					queue = slices.Insert(queue, 1, items(pair[1])...)
				} else if !yield(pair[0], pair[1]) {
					return
				}
			}
		}
	}
}

// without returns a mapping that lacks the keys that drop picks.
func (p place) without(drop func(key *yaml.Node) bool) place {
	kept := *p.node
	kept.Content = nil
	for key, value := range entries(p.node) {
		if !drop(key) {
			kept.Content = append(kept.Content, key, value)
		}
	}
	return p.at(&kept)
}
