! The NAS pseudo-application BT: ADI with block tridiagonal systems of 5 by 5 blocks.
! Usage: nas-bt CLASS [STEPS]
program bt
  use constants
  use fields
  use initial
  use residual
  use verification
  use benchmark
  use bt_sweeps
  implicit none

  ! NASA's classes S, W, A, B and C, and the norms that a full run must reach.
  integer, parameter :: class_points(5) = (/ 12, 24, 64, 102, 162 /)
  integer, parameter :: class_steps(5) = (/ 60, 200, 200, 200, 200 /)
  real(dp), parameter :: class_dt(5) = (/ 1.0d-2, 8.0d-4, 8.0d-4, 3.0d-4, 1.0d-4 /)
  real(dp), parameter :: residual_norms(5,5) = reshape((/ &
       1.703428370954131d-01, 1.29752520700341d-02, 3.252792698948605d-02, &
       2.64364212751668d-02, 1.921178413174443d-01, &
       1.125590409344d+02, 1.180007595731d+01, 2.710329767846d+01, &
       2.469174937669d+01, 2.638427874317d+02, &
       1.080634671463726d+02, 1.131973090122081d+01, 2.597435451158247d+01, &
       2.366562254467891d+01, 2.527896321174834d+02, &
       1.423359722928725d+03, 9.933052259015024d+01, 3.564602564453529d+02, &
       3.248544795908409d+02, 3.270754125465936d+03, &
       6.239811655176461d+03, 5.079323919042396d+02, 1.54235300930136d+03, &
       1.330238792929119d+03, 1.160408742843645d+04 /), (/ 5, 5 /))
  real(dp), parameter :: error_norms(5,5) = reshape((/ &
       4.997691334581158d-04, 4.519566678296193d-05, 7.397376517292135d-05, &
       7.382123863243973d-05, 8.926963098749145d-04, &
       4.419655736008d+00, 4.638531260002d-01, 1.011551749967d+00, &
       9.235878729944d-01, 1.018045837718d+01, &
       4.234841604052503d+00, 4.43902824969957d-01, 9.669248013634565d-01, &
       8.830206303976548d-01, 9.737990177082928d+00, &
       5.296984714093686d+01, 4.463289611567067d+00, 1.312257334221017d+01, &
       1.200692532355914d+01, 1.245957615103599d+02, &
       1.646200836909127d+02, 1.149710790382431d+01, 4.120744620746151d+01, &
       3.708765105969417d+01, 3.621105305184126d+02 /), (/ 5, 5 /))

  integer :: class, steps, step
  real(dp) :: start

  call read_command_line('BT', class_points, class_steps, class, steps)
  call set_constants(class_points(class), class_dt(class))
  call allocate_fields(class_points(class))
  call set_forcing

  ! One step touches all the memory before the clock starts.
  call set_initial_values
  call advance
  call set_initial_values

  start = wall_time()
  do step = 1, steps
    call advance
  end do
  call report_time(wall_time() - start)

  call report_norms(steps == class_steps(class), residual_norms(:,class), error_norms(:,class))

contains

  subroutine advance
    call compute_rhs
    call x_solve
    call y_solve
    call z_solve
    call add
  end subroutine advance

end program bt
