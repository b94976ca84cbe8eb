! The IEEE modules, and GNU's intrinsics in degrees.
program ieee
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: ieee_features, only: ieee_nan
  implicit none
  type(ieee_class_type), parameter :: classes(9) = [ieee_quiet_nan, ieee_negative_inf, &
    ieee_negative_normal, ieee_negative_denormal, ieee_negative_zero, ieee_positive_zero, &
    ieee_positive_denormal, ieee_positive_normal, ieee_positive_inf]
  real(8) :: x(9), angles(7)
  real :: y(9)
  integer :: i
!HPF$ DISTRIBUTE (BLOCK) :: x, angles

  call ieee_set_flag(ieee_all, .false.)
  call ieee_set_halting_mode(ieee_usual, .false.)
  x = ieee_value(1d0, classes)
  y = ieee_value(1.0, classes)
  print *, ieee_class(x) == classes, ieee_class(y) /= classes, ieee_support_nan(1.0), ieee_support_inf()
  print *, ieee_is_nan(x), ieee_is_finite(y), ieee_is_negative(x), ieee_is_normal(x)
  print *, y, ieee_logb(y), ieee_unordered(x, 0d0), ieee_copy_sign(2.0, y(2:))
  print *, ieee_rint([0.5, 1.5, -2.5, 2.6]), ieee_next_after(1d0, x(2:)), ieee_scalb(y(8), 2)
  angles = [(30 * i, i = 0, 6)]
  print *, sind(angles), cosd(real(angles)), tand(angles(2) + 15)
  print '(5f10.4)', asind(sind(angles(2))), acosd(0.5), atand(1d0), atan2d(y(8), y(3)), cotan(1.0)
  print *, ctime(1000000000_8)
end program
