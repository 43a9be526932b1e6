package dev.ladle.pipeline;

import dev.ladle.yaml.Node;

/**
 * A pipeline's steps as they were typed.
 *
 * @param name the definition that holds them, from which a step's {@code use} is looked up
 * @param task the task that they are written in; empty if they are the definition's own
 * @param folder what its paths are relative to, from the folder of the run's first definition
 */
public record Pipeline(String name, String task, String folder, Node steps) {}
