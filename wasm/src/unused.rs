//! What both serializers leave out.

/// The methods for the kinds of data that a serializer never meets.
macro_rules! unused {
    ($($method:ident $(<$value:ident>)? ($($argument:ty),*) $(-> $result:ident)?;)+) => {$(
        fn $method $(<$value: Serialize + ?Sized>)? (self, $(_: $argument),*) -> Result<unused!(@ $($result)?), Error> {
            Err(Error)
        }
    )+};
    (@) => { () };
    (@ $result:ident) => { Self::$result };
}

pub(crate) use unused;
