package dev.sieve.internal.os;

import java.util.List;
import java.util.Map;

/** Starts and ends the programs that an operator names. */
public final class Programs {
    private Programs() {}

    /** Returns a builder whose program does not inherit the passwords that were meant for us. */
    public static ProcessBuilder builder(List<String> command, Map<String, String> variables) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(variables);
        builder.environment().keySet().removeAll(List.of("SIEVE_KEYSTORE_PASSWORD", "SIEVE_STORE_PASSWORD"));
        return builder;
    }

    /** Kills a program and those that it started, unless it has ended. */
    public static void kill(Process process) {
        if (!process.isAlive()) return;
        List<ProcessHandle> descendants = process.descendants().toList();
        process.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }
}
