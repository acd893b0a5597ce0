package dev.sieve.internal.protocol;

import dev.sieve.SieveException;

/** Which side may say what, and when. What we send is held to it as strictly as what we receive. */
final class Conversation {
    private enum State {
        IDLE,
        /** The sender offers entries and sends blocks. */
        TRANSFERRING,
        /** The sender is done, and waits for the receiver to be. */
        ENDING
    }

    private State state = State.IDLE;
    private Role sender = Role.CLIENT;

    /** Takes a message's type in the order in which this side sees it. Greetings and signals are not its business. */
    public void step(Role from, FrameType type) throws SieveException {
        boolean fromSender = from == sender;
        boolean allowed = switch (type) {
            case PUT, GET -> state == State.IDLE && from == Role.CLIENT;
            case OFFER, BLOCK, GAP, CHUNKS -> state == State.TRANSFERRING && fromSender;
            case REPORT -> state == State.TRANSFERRING && fromSender && from == Role.SERVER;
            case ANSWERS -> state == State.TRANSFERRING && !fromSender;
            // A late one is about an entry that the sender has given up.
            case RESULTS, HELD, CHECKED -> state != State.IDLE && !fromSender;
            case NOTICES -> state != State.IDLE && !fromSender && from == Role.SERVER;
            case DONE -> state == (fromSender ? State.TRANSFERRING : State.ENDING);
            default -> false;
        };
        if (!allowed) throw Faults.violation(type + " from the " + from + " while " + state);
        switch (type) {
            case PUT, GET -> {
                state = State.TRANSFERRING;
                sender = type == FrameType.PUT ? Role.CLIENT : Role.SERVER;
            }
            case DONE -> state = fromSender ? State.ENDING : State.IDLE;
            default -> {}
        }
    }

    public boolean isIdle() {
        return state == State.IDLE;
    }
}
