package dev.sieve.cli.process;

/** Closes something when SIGINT or SIGTERM ends the process, so that its work is left resumable. */
public final class Interruption implements AutoCloseable {
    private final Thread hook;

    public Interruption(Runnable stop) {
        hook = new Thread(stop, "sieve-stop");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException alreadyStopping) {
            // The hook runs, and the signal decides the exit code.
        }
    }
}
