package dev.sieve.stores.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.ConnectionString;
import java.lang.reflect.Field;
import org.junit.jupiter.api.Test;

class UriOptionsTest {
    @Test
    void theListIsThatOfThisVersionOfTheDriver() throws ReflectiveOperationException {
        Field known = ConnectionString.class.getDeclaredField("ALL_KEYS");
        known.setAccessible(true);
        assertThat(UriOptions.OF_THE_DRIVER).isEqualTo(known.get(null));
    }
}
