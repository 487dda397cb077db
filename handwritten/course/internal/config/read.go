package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Reading is what a run makes of a stored strategy's config.
type Reading struct {
	// Config is nil if the strategy is left out of the pipeline.
	Config spec.StrategyClassConfig
	// Fatal means that every run fails.
	Fatal bool
	// Problem says what is wrong, if anything, in words that follow the strategy's name.
	Problem string
}

// Read takes a config as vue-skuilder does: what is missing, unknown or of the
// wrong type gives way to the defaults, but for two shapes that it cannot run.
func Read(className, text string) Reading {
	class, known := Class(className)
	if !known {
		return Reading{Problem: "is left out: its class " + words.Quote(className) +
			" is not built in. If the learners' application defines it, they get other scores"}
	}
	defaults := defaultsOf(class)
	if IsBlank(text) {
		return Reading{Config: defaults}
	}
	value, err := decode(text)
	if err != nil {
		return Reading{Config: defaults, Problem: "runs on its defaults: " + err.Error()}
	}
	if unknown := onlyUnknownKeys(class, text); unknown != "" {
		return Reading{Config: defaults, Problem: "runs on its defaults: its class reads none of the keys " + unknown}
	}
	tree := gjson.Parse(jsondoc.Of(value))
	switch defaults.(type) {
	case *spec.HierarchyDefinitionConfig:
		if gatesThrow(tree) {
			return Reading{Config: defaults, Fatal: true, Problem: "makes every run fail, for every learner: " +
				"its prerequisites must map each gated tag to a list. Leave it behind with export_course and withoutStrategies, or remove it from CouchDB by hand"}
		}
	case *spec.InterferenceMitigatorConfig:
		if i := firstUnreadableSet(tree); i >= 0 {
			return Reading{Problem: fmt.Sprintf("is left out: /interferenceSets/%d has no list of tags in the form of the first set", i)}
		}
	}
	return salvage(class, value)
}

func defaultsOf(class catalog.Variant) spec.StrategyClassConfig {
	var empty any = map[string]any{}
	if takesArray(class) {
		empty = []any{}
	}
	config, _, _ := parse(class.Name, empty, codec.Options{Trusted: true})
	return config
}

func gatesThrow(config gjson.Result) bool {
	gates, throws := config.Get("prerequisites"), false
	if gates.IsObject() || gates.IsArray() {
		for _, list := range gates.ForEach {
			throws = throws || !list.IsArray()
		}
	}
	return throws
}

// firstUnreadableSet returns the index of an interference set that has no tags
// where the form of the first set puts them, or -1.
func firstUnreadableSet(config gjson.Result) int {
	if !config.Get("interferenceSets").IsArray() {
		return -1
	}
	sets := config.Get("interferenceSets").Array()
	return slices.IndexFunc(sets, func(set gjson.Result) bool {
		if sets[0].IsArray() {
			return !set.IsArray()
		}
		return !set.IsObject() || !set.Get("tags").IsArray()
	})
}

// salvage removes the values that do not fit their types until the rest does.
func salvage(class catalog.Variant, value any) Reading {
	// A pass repairs the twenty faults that the decoder names.
	const passes = 50
	var ignored []string
	for range passes {
		config, _, err := parse(class.Name, value, codec.Options{Trusted: true})
		if err == nil && ignored == nil {
			return Reading{Config: config, Problem: firstFault(class, value)}
		}
		if err == nil {
			return Reading{Config: config, Problem: "has values of the wrong type, which are ignored: " + words.List(ignored)}
		}
		invalid, ok := errors.AsType[*codec.Error](err)
		if !ok || invalid.Faults[0].Pointer == "" {
			break
		}
		// Later items go first, so that the pointers of earlier ones hold.
		for _, fault := range slices.Backward(invalid.Faults) {
			path := strings.Split(fault.Pointer, "/")[1:]
			// A group's place is its default id, and a prerequisite that cannot be read still shuts its gate.
			keepPlace := len(path) == 2 && path[0] == "groups" || len(path) == 3 && path[0] == "prerequisites"
			value = prune(value, path, keepPlace)
			ignored = append(ignored, fault.Pointer)
		}
	}
	return Reading{Config: defaultsOf(class), Problem: "runs on its defaults: its config is not of the shape that its class reads"}
}

// firstFault describes a config that runs although it would be refused for a new strategy.
func firstFault(class catalog.Variant, value any) string {
	_, _, err := parse(class.Name, value, codec.Options{})
	if invalid, ok := errors.AsType[*codec.Error](err); ok {
		return "runs, but breaks its class's schema: " + invalid.Faults[0].String()
	}
	return ""
}

// prune returns a value without what is at path. With keepPlace, an array's item becomes {}.
func prune(value any, path []string, keepPlace bool) any {
	if len(path) == 0 {
		return value
	}
	step := strings.NewReplacer("~1", "/", "~0", "~").Replace(path[0])
	switch value := value.(type) {
	case map[string]any:
		if len(path) == 1 {
			delete(value, step)
		} else if member, found := value[step]; found {
			value[step] = prune(member, path[1:], keepPlace)
		}
	case []any:
		switch i, err := strconv.Atoi(step); {
		case err != nil || i >= len(value):
		case len(path) > 1:
			value[i] = prune(value[i], path[1:], keepPlace)
		case keepPlace:
			value[i] = map[string]any{}
		default:
			return slices.Delete(value, i, i+1)
		}
	}
	return value
}
