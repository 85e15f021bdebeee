import java.beans.PropertyDescriptor;
import java.io.File;
import javax.swing.DefaultListModel;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.experiment.CSVResultListener;
import weka.experiment.ClassifierSplitEvaluator;
import weka.experiment.CrossValidationResultProducer;
import weka.experiment.Experiment;
import weka.experiment.PropertyNode;

/**
 * Runs Weka's Experimenter, with ten repeats of ten folds. The arguments are the CSV file for the
 * results, the classifiers with commas between them, and the data files.
 */
public class WekaExperiment {
    public static void main(String[] arguments) throws Exception {
        String[] names = arguments[1].split(",");
        Classifier[] learners = new Classifier[names.length];
        for (int at = 0; at < names.length; at++) {
            learners[at] = AbstractClassifier.forName(names[at], null);
        }
        DefaultListModel<File> files = new DefaultListModel<>();
        for (int at = 2; at < arguments.length; at++) {
            files.addElement(new File(arguments[at]));
        }
        CSVResultListener results = new CSVResultListener();
        results.setOutputFile(new File(arguments[0]));

        Experiment experiment = new Experiment();
        experiment.setDatasets(files);
        experiment.setResultListener(results);
        experiment.setResultProducer(new CrossValidationResultProducer());
        experiment.setUsePropertyIterator(true);
        experiment.setPropertyPath(new PropertyNode[] {
            node(new ClassifierSplitEvaluator(), "splitEvaluator", CrossValidationResultProducer.class),
            node(learners[0], "classifier", ClassifierSplitEvaluator.class),
        });
        experiment.setPropertyArray(learners);

        long started = System.nanoTime();
        experiment.initialize();
        experiment.runExperiment();
        experiment.postProcess();
        System.out.println("timed " + (System.nanoTime() - started) / 1e9);
    }

    private static PropertyNode node(Object value, String name, Class<?> owner) throws Exception {
        return new PropertyNode(value, new PropertyDescriptor(name, owner), owner);
    }
}
