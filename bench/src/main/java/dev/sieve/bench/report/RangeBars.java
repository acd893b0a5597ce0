package dev.sieve.bench.report;

import java.awt.Color;
import java.awt.Font;
import java.awt.FontMetrics;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.util.List;

/** Horizontal bars to a median, with whiskers from the least to the greatest value. XChart has neither. */
final class RangeBars {
    private static final int LEFT = 190;
    private static final int RIGHT = 70;
    private static final int TOP = 50;
    private static final int BOTTOM = 50;
    private static final int MAX_ROW = 48;

    record Bar(String label, Color colour, Sample sample) {}

    private RangeBars() {}

    static BufferedImage draw(String title, String unit, List<Bar> bars, int width, int height) {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        Graphics2D canvas = image.createGraphics();
        canvas.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        canvas.fillRect(0, 0, width, height);
        canvas.setColor(Color.BLACK);
        canvas.setFont(new Font(Font.SANS_SERIF, Font.BOLD, 14));
        canvas.drawString(title, (width - canvas.getFontMetrics().stringWidth(title)) / 2, TOP - 20);
        canvas.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, 13));
        FontMetrics font = canvas.getFontMetrics();

        double scale = (width - LEFT - RIGHT)
                / Sample.of(bars, bar -> bar.sample().max()).max();
        int row = Math.min(MAX_ROW, (height - TOP - BOTTOM) / bars.size());
        int y = TOP + row / 2;
        for (Bar bar : bars) {
            int min = LEFT + (int) (scale * bar.sample().min());
            int max = LEFT + (int) (scale * bar.sample().max());
            canvas.setColor(bar.colour());
            canvas.fillRect(LEFT, y - row / 3, (int) (scale * bar.sample().median()), 2 * row / 3);
            canvas.setColor(Color.BLACK);
            canvas.drawLine(min, y, max, y);
            canvas.drawLine(min, y - 4, min, y + 4);
            canvas.drawLine(max, y - 4, max, y + 4);
            canvas.drawString(bar.label(), LEFT - 8 - font.stringWidth(bar.label()), y + 5);
            canvas.drawString(Table.shown(bar.sample().median()), max + 8, y + 5);
            y += row;
        }
        canvas.drawLine(LEFT, TOP, LEFT, y - row / 2);
        canvas.drawString(unit + ": the median, with whiskers from least to greatest", LEFT, y - row / 2 + 22);
        canvas.dispose();
        return image;
    }
}
