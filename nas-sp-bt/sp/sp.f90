! The NAS pseudo-application SP: diagonalised ADI with scalar pentadiagonal systems.
! Usage: nas-sp CLASS [STEPS]
program sp
  use constants
  use fields
  use initial
  use residual
  use verification
  use benchmark
  use sp_transforms
  use sp_sweeps
  implicit none

  ! NASA's classes S, W, A, B and C, and the norms that a full run must reach.
  integer, parameter :: class_points(5) = (/ 12, 36, 64, 102, 162 /)
  integer, parameter :: class_steps(5) = (/ 100, 400, 400, 400, 400 /)
  real(dp), parameter :: class_dt(5) = (/ 1.5d-2, 1.5d-3, 1.5d-3, 1.0d-3, 6.7d-4 /)
  real(dp), parameter :: residual_norms(5,5) = reshape((/ &
       2.747031545133948d-02, 1.036074670528542d-02, 1.623574506509553d-02, &
       1.584055722445562d-02, 3.484904060936246d-02, &
       1.893253733584d-03, 1.717075447775d-04, 2.778153350936d-04, &
       2.887475409984d-04, 3.143611161242d-03, &
       2.47998223993002d+00, 1.127633796436883d+00, 1.502897788877049d+00, &
       1.421781621169518d+00, 2.129211303513828d+00, &
       6.903293579998d+01, 3.095134488084d+01, 4.103336647017d+01, &
       3.864769009604d+01, 5.643482272596d+01, &
       5.881691581829d+02, 2.454417603569d+02, 3.293829191851d+02, &
       3.081924971891d+02, 4.597223799176d+02 /), (/ 5, 5 /))
  real(dp), parameter :: error_norms(5,5) = reshape((/ &
       2.728925855737723d-05, 1.036444664083729d-05, 1.615479828716647d-05, &
       1.57507049944801d-05, 3.417766618339053d-05, &
       7.542088599533999d-05, 6.512852253086d-06, 1.049092285688d-05, &
       1.128838671535d-05, 1.212845639773d-04, &
       1.090014029782055d-04, 3.734395176928209d-05, 5.009278540654163d-05, &
       4.767109393952825d-05, 1.3621613399213d-04, &
       9.810006190188d-03, 1.02282790567d-03, 1.720597911692d-03, &
       1.694479428231d-03, 1.847456263981d-02, &
       2.598120500183d-01, 2.590888922315d-02, 5.13288641632d-02, &
       4.806073419454d-02, 5.483377491301d-01 /), (/ 5, 5 /))

  integer :: class, steps, step
  real(dp) :: start

  call read_command_line('SP', class_points, class_steps, class, steps)
  call set_constants(class_points(class), class_dt(class))
  call allocate_fields(class_points(class))
  allocate(speed(0:n-1,0:n-1,0:n-1))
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
    call compute_speed
    call conserved_to_x
    call x_solve
    call x_to_y
    call y_solve
    call y_to_z
    call z_solve
    call z_to_conserved
    call add
  end subroutine advance

end program sp
